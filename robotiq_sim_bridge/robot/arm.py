"""One of Universal Robots' arms, with the names and frames of their `ur_description`."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from math import pi

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.robot.tree import Hinge, Joint, Link

ARM_JOINTS = tuple(
    f"{name}_joint" for name in ("shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3")
)


@dataclass(frozen=True)
class Arm:
    name: str
    offsets: tuple[float, float, float, float, float, float]
    """The Denavit-Hartenberg lengths d1, a2, a3, d4, d5 and d6, in metres."""
    links: tuple[Link, ...]
    joints: tuple[Joint, ...]

    @cached_property
    def hinges(self) -> dict[str, Hinge]:
        """In the order of `ARM_JOINTS`."""
        return {joint.name: joint.hinge for joint in self.joints if joint.hinge}

    def pointing_down(self, x: float, y: float, z: float) -> tuple[float, ...]:
        """Joint angles, elbow up, that put `tool0` at this point, with its z down and its x along x."""
        d1, a2, a3, d4, d5, d6 = self.offsets
        reach = math.sqrt(max(x * x + y * y - d4 * d4, 0.0))
        out, up = reach - d5, z + d6 - d1
        elbow_cosine = (out * out + up * up - a2 * a2 - a3 * a3) / (2 * a2 * a3)
        if reach == 0 or abs(elbow_cosine) > 1:
            raise BridgeError(
                f"The arm can't point down at ({x:g}, {y:g}, {z:g}) m: that is out of its reach."
            )
        pan = math.atan2(y, x) - math.atan2(d4, reach)
        elbow = math.acos(elbow_cosine)
        lift = -math.atan2(up, out) - math.atan2(-a3 * math.sin(elbow), -a2 - a3 * math.cos(elbow))
        return (pan, lift, elbow, -pi / 2 - lift - elbow, -pi / 2, pan - pi / 2)
