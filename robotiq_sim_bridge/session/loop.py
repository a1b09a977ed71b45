"""Steps the simulation in time with the wall, and serves the node's requests between steps."""

from __future__ import annotations

import time
from typing import NoReturn

from robotiq_sim_bridge.control.arm.goal import ArmGoal
from robotiq_sim_bridge.control.gripper.goal import GripGoal
from robotiq_sim_bridge.control.reply import Reply
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.session import messages
from robotiq_sim_bridge.session.channel import Channel
from robotiq_sim_bridge.session.messages import PULSE_PERIOD, Answer, RunState
from robotiq_sim_bridge.session.pacing import Pacer
from robotiq_sim_bridge.session.sampler import Sampler
from robotiq_sim_bridge.simulation.simulation import Simulation

_LOOK_PERIOD = 0.002
_LONGEST_WAIT = 0.03  # An engine with a window draws between waits.


class Loop:
    def __init__(self, simulation: Simulation, channel: Channel, start: messages.Start) -> None:
        self._simulation, self._channel = simulation, channel
        self._paced = start.real_time_factor > 0
        self._hurried = not 0 < start.real_time_factor <= 1
        self._pacer = Pacer(start.real_time_factor, time.monotonic())
        self._sampler = Sampler(simulation, channel, start)
        self._state = RunState.PLAYING
        self._stepping: messages.Step | None = None
        self._steps_left = 0
        self._pulse_due = self._look_due = 0.0

    def run(self) -> NoReturn:
        """Ends with ChannelClosed when the node goes, or with BridgeError when the physics fails."""
        simulation = self._simulation
        rig = simulation.rig
        links = {name: (rig.bodies.index(body), pose) for name, (body, pose) in rig.links.items()}
        self._channel.send(messages.Ready(simulation.options, rig.linkage, links, simulation.snapshot()))
        while True:
            # Flat out, a tick is so short that looking round after each would take a good part of the time.
            if (wait := self._wait()) or time.monotonic() >= self._look_due:
                self._look_round(wait)
                wait = self._wait()
            if not wait:
                self._advance()
            for grip in simulation.gripper.take_results():
                self._answer(grip)
            for move in simulation.arm.take_results():
                self._answer(move)

    def _look_round(self, wait: float) -> None:
        for message in self._channel.receive(wait):
            self._serve(message)
        now = time.monotonic()
        self._look_due = now + _LOOK_PERIOD
        if now >= self._pulse_due:
            self._pulse()
        self._simulation.engine.idle()

    def _wait(self) -> float:
        if self._state is RunState.PLAYING:
            return min(self._pacer.wait(time.monotonic()), _LONGEST_WAIT) if self._paced else 0.0
        return 0.0 if self._stepping else _LONGEST_WAIT

    def _advance(self) -> None:
        simulation = self._simulation
        count = self._sampler.due_step - simulation.steps
        if self._stepping:
            count = min(count, self._steps_left)
            self._steps_left -= count
        simulation.step(count)
        now = time.monotonic()
        self._pacer.advance(count * simulation.options.time_step, now)
        self._sampler.stepped(now, self._hurried or self._stepping is not None)
        if self._stepping and not self._steps_left:
            self._end_stepping("")

    def _serve(self, message: messages.Message) -> None:
        simulation = self._simulation
        match message:
            case messages.Credit():
                self._sampler.credit += message.samples
            case GripGoal():
                simulation.gripper.command(message)
            case ArmGoal():
                simulation.arm.command(message)
            case messages.Cancel():
                simulation.gripper.cancel(message.goal)
                simulation.arm.cancel(message.goal)
            case messages.Step():
                self._begin_stepping(message)
            case messages.SetState():
                self._set_state(message)
            case messages.Reset():
                self._end_stepping("The simulation was reset before all steps were taken.")
                self._edit(message)
            case messages.Spawn() | messages.Delete() | messages.Place():
                self._edit(message)

    def _set_state(self, request: messages.SetState) -> None:
        self._end_stepping("The simulation's state was set before all steps were taken.")
        self._state = request.state
        if request.state is RunState.STOPPED:
            self._edit(messages.Reset(request.id))
        else:
            self._pacer.restart(time.monotonic())
            self._answer(Reply(request.id))

    def _begin_stepping(self, request: messages.Step) -> None:
        if self._state is not RunState.PAUSED or self._stepping:
            doing = "stepping" if self._stepping else self._state.value
            self._answer(Reply(request.id, f"The simulation is {doing}. It takes steps only while paused."))
        elif request.count:
            self._stepping, self._steps_left = request, request.count
        else:
            self._answer(Reply(request.id))

    def _end_stepping(self, error: str) -> None:
        if self._stepping:
            self._answer(Reply(self._stepping.id, error))
            self._stepping, self._steps_left = None, 0

    def _edit(self, request: messages.Edit) -> None:
        self._channel.send(messages.Loading())
        error = ""
        try:
            with self._sampler.editing(
                keep_loads=not (isinstance(request, messages.Reset) and request.state)
            ):
                _apply(request, self._simulation)
        except BridgeError as refusal:
            error = str(refusal)
        self._answer(Reply(request.id, error))

    def _answer(self, answer: Answer) -> None:
        self._sampler.send_landmark()
        self._channel.send(answer)

    def _pulse(self) -> None:
        now = time.monotonic()
        self._pulse_due = now + PULSE_PERIOD
        factor = self._pacer.measure(now) if self._state is RunState.PLAYING else None
        self._channel.send(messages.Pulse(self._state, factor, self._sampler.dropped))


def _apply(edit: messages.Edit, simulation: Simulation) -> None:
    match edit:
        case messages.Reset():
            simulation.reset(time=edit.time, state=edit.state, spawned=edit.spawned)
        case messages.Spawn():
            simulation.spawn(edit.item)
        case messages.Delete():
            simulation.delete(edit.name)
        case messages.Place():
            simulation.set_object_state(edit.name, edit.pose, edit.twist)
