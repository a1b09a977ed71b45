"""Builds and sends the arm's goals, as a client would."""

import numpy as np
from bridge_client import seconds
from builtin_interfaces.msg import Duration
from control_msgs.action import FollowJointTrajectory
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectoryPoint

JOINTS = [
    "shoulder_pan_joint",
    "shoulder_lift_joint",
    "elbow_joint",
    *(f"wrist_{n}_joint" for n in (1, 2, 3)),
]


def duration(time, kind=Duration):
    sec, nanosec = divmod(round(time * 1e9), 10**9)
    return kind(sec=sec, nanosec=nanosec)


def point(time, positions, **fields):
    arrays = {name: list(map(float, values)) for name, values in {"positions": positions, **fields}.items()}
    return JointTrajectoryPoint(time_from_start=duration(time), **arrays)


def arm_goal(*points, names=JOINTS, **fields):
    goal = FollowJointTrajectory.Goal(**fields)
    goal.trajectory.joint_names, goal.trajectory.points = names, points
    return goal


def arm_angles(state):
    return np.array([state.position[state.name.index(name)] for name in JOINTS])


def joint_state(bridge, after=0.0):
    """The state this many simulated seconds from now."""
    time = seconds(bridge.next(JointState, "joint_states").header.stamp) + after
    return bridge.next(JointState, "joint_states", lambda state: seconds(state.header.stamp) >= time)


def arm_diagnostics(bridge, level):
    """The arm's next status that has this level."""

    def own(message):
        return next(status for status in message.status if status.name.endswith(": arm"))

    return own(bridge.next(DiagnosticArray, "diagnostics", lambda message: own(message).level == level))
