"""A controller's surroundings, for tests that need no engine."""

import dataclasses
import math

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
