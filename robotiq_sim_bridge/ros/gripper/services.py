"""The services that reactivate the gripper, and that give it a fault."""

from __future__ import annotations

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from std_srvs.srv import Trigger

from robotiq_sim_bridge.control.gripper.goal import GripOutcome, InjectFault, Reactivate
from robotiq_sim_bridge.control.gripper.registers import Fault
from robotiq_sim_bridge.ros.names import REACTIVATE
from robotiq_sim_bridge.ros.remote_simulation import RemoteSimulation
from robotiq_sim_bridge.session.messages import RunState

_ENDED = "the simulation ended"


def serve_reactivation(node: Node, simulation: RemoteSimulation) -> None:
    async def reactivate(_: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        opening = simulation.ask(Reactivate(simulation.new_id()))
        if simulation.state is not RunState.PLAYING:
            response.success, response.message = True, "The gripper opens when the simulation goes on."
        elif (result := await opening) and result.outcome is not GripOutcome.ABORTED:
            response.success, response.message = True, f"The gripper opened to {result.gap * 1e3:.1f} mm."
        else:
            response.message = f"The gripper did not open: {result.reason if result else _ENDED}."
        return response

    node.create_service(Trigger, REACTIVATE, reactivate, callback_group=ReentrantCallbackGroup())


def serve_faults(node: Node, simulation: RemoteSimulation, prefix: str) -> None:
    """One service for each fault, as no standard service type takes a number."""
    group = ReentrantCallbackGroup()

    def serve(fault: Fault) -> None:
        async def inject(_: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
            if await simulation.ask(InjectFault(simulation.new_id(), int(fault))):
                present = simulation.view.snapshot.gripper.registers.fault
                response.success, response.message = True, f"The gripper has the fault {present.label}."
            else:
                response.message = f"No fault was raised: {_ENDED}."
            return response

        node.create_service(Trigger, f"{prefix}/{fault.name.lower()}", inject, callback_group=group)

    for fault in filter(None, Fault):
        serve(fault)
