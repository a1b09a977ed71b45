"""A controller's surroundings, for tests that need no engine."""

import dataclasses
import math

from robotiq_sim_bridge.control.gripper.controller import GripperController
from robotiq_sim_bridge.control.gripper.servo import GripperReading
from robotiq_sim_bridge.control.plant import Plant
from robotiq_sim_bridge.geometry.pose import Wrench
from robotiq_sim_bridge.robot.drives import arm_gains, gripper_gains
from robotiq_sim_bridge.stage.options import SimulationOptions
from robotiq_sim_bridge.stage.rig import Drives


def plant(options=None, **changes):
    options = options or SimulationOptions("")
    robot, step = options.robot, options.time_step
    arm = tuple(arm_gains(hinge, step) for hinge in robot.arm.hinges.values())
    drives = Drives(arm, gripper_gains(robot.gripper, step), math.inf)
    usual = Plant(
        options, robot.gripper.fingertip.linkage, drives, 0.0, 0.0, float, float, print, list, Wrench
    )
    return dataclasses.replace(usual, **changes)


class Fingers:
    """A gripper's controller on weightless fingers, with a springy block of `width` between them."""

    STIFFNESS = 4e5  # N/m

    def __init__(self, width=0.0, **options):
        self.warnings, self.time, self.angle, self.force, self.width = [], 0.0, 0.0, 0.0, width
        self.plant = plant(
            SimulationOptions("", **options), warn=self.warnings.append, clock=lambda: self.time
        )
        self.controller = GripperController(self.plant)

    @property
    def gap(self):
        return self.plant.linkage.gap(self.angle)

    @property
    def registers(self):
        return self.controller.status().registers

    def run(self, seconds):
        tick, damping = self.plant.options.tick, self.plant.drives.gripper.damping
        for _ in range(round(seconds / tick)):
            drive, lever = self.controller.update(), self.plant.linkage.lever(self.angle)
            spring, squeeze = self.STIFFNESS * lever * lever, (self.width - self.gap) / lever
            # The damper and the spring balance at the end of the tick, unless the drive's limit is lower.
            turn = drive.velocity * tick
            if squeeze + turn > 0:
                turn = (damping * drive.velocity - spring * squeeze) / (damping / tick + spring)
                turn = min(turn, drive.max_torque / spring - squeeze)
            self.angle, self.time = self.angle + turn, self.time + tick
            self.force = max(self.STIFFNESS * (self.width - self.gap), 0.0)
            self.controller.observe(GripperReading(self.angle, self.gap, (self.force, self.force), 0.0))
        return self.registers
