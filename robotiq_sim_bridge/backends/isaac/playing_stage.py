"""A stage playing in Isaac Sim, and the views onto it. Import this only once the application runs."""

from __future__ import annotations

import numpy as np
from isaacsim.core.experimental.prims import Articulation, RigidPrim
from isaacsim.core.experimental.utils.app import play, stop
from isaacsim.core.experimental.utils.stage import open_stage
from isaacsim.core.rendering_manager import RenderingManager
from isaacsim.core.simulation_manager import SimulationManager

from robotiq_sim_bridge.backends.isaac import newton as isaac_newton
from robotiq_sim_bridge.backends.isaac.app import failure
from robotiq_sim_bridge.backends.stage_lookup import contact_partners, incoming_joint_frame
from robotiq_sim_bridge.geometry.pose import Pose, Wrench
from robotiq_sim_bridge.stage.options import SimulationOptions
from robotiq_sim_bridge.stage.rig import CellStage

_CONTACTS_PER_PAD = 256


class PlayingStage:
    def __init__(self, options: SimulationOptions, stage: CellStage) -> None:
        self._on_newton, self._time_step, rig = options.backend == "newton", options.time_step, stage.rig
        stop()
        if self._on_newton:
            from isaacsim.physics.newton import MuJoCoSolverConfig, NewtonConfig, configure_newton

            configure_newton(isaac_newton.configure(NewtonConfig(), MuJoCoSolverConfig(), len(stage.objects)))
        opened, usd = open_stage(str(stage.file))
        if not opened or usd is None:
            raise failure(f"open {stage.file}")
        # PhysX reports contacts with static colliders only on the CPU.
        SimulationManager.setup_simulation(options.time_step, "cuda:0" if self._on_newton else "cpu")
        self._drawn = not options.headless
        if self._drawn:
            SimulationManager.enable_fabric(True)

        self.robot = Articulation(rig.articulation)
        self.bodies = RigidPrim([*rig.bodies, *stage.objects])
        if not self._on_newton:
            self._pads = {pad: _contact_sensor(pad, contact_partners(usd)) for pad in rig.pads}
        play()
        if not self.is_playing():
            raise failure(f"start {options.backend} on {stage.file}")
        self.dofs = [self.robot.dof_names.index(_name(joint)) for joint in rig.joints]
        self.mounted_link = self.robot.link_names.index(_name(rig.mounted))
        self.mount_frame = incoming_joint_frame(usd, rig.mounted)

    def is_playing(self) -> bool:
        return self.robot.is_physics_tensor_entity_valid() and self.bodies.is_physics_tensor_entity_valid()

    def step(self) -> None:
        SimulationManager.step(update_fabric=self._drawn)

    def contact_wrench(self, pad: str, pose: Pose) -> Wrench:
        """What its contacts applied to a pad in the last step, about the world's origin."""
        if self._on_newton:
            from isaacsim.physics.newton import acquire_stage

            newton = acquire_stage()
            assert newton is not None
            return isaac_newton.contact_wrench(newton.model, newton.contacts, pad, pose)
        sensor, load = self._pads[pad], np.zeros((2, 3))
        sizes, points, normals, _, counts, starts = sensor.get_contact_force_data(dt=self._time_step)
        pressing = (sizes.numpy() * normals.numpy(), points.numpy(), counts.numpy(), starts.numpy())
        rubbing = tuple(array.numpy() for array in sensor.get_friction_data(dt=self._time_step))
        for forces, places, counts, starts in (pressing, rubbing):
            for start, count in zip(starts[counts > 0], counts[counts > 0], strict=True):
                rows = slice(start, start + count)
                load += forces[rows].sum(axis=0), np.cross(places[rows], forces[rows]).sum(axis=0)
        return Wrench(tuple(load[0].tolist()), tuple(load[1].tolist()))

    def draw(self) -> None:
        """Unlike the application's own update, this takes no physics step."""
        if self._on_newton:
            from isaacsim.physics.newton import acquire_stage

            if newton := acquire_stage():
                newton.update_fabric()
        RenderingManager.render()

    def stop(self) -> None:
        stop()


def _contact_sensor(pad: str, partners: list[str]) -> RigidPrim:
    others = [partner for partner in partners if partner != pad]
    sensor = RigidPrim(pad, contact_filter_paths=others, max_contact_count=_CONTACTS_PER_PAD)
    sensor.set_enabled_contact_tracking(True)
    return sensor


def _name(path: str) -> str:
    return path.rpartition("/")[2]
