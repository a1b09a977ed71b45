"""How the gap between the pads, and the lever that squeezes it, follow from the knuckle's angle."""

from __future__ import annotations

import math
from dataclasses import dataclass

# With pivot B on its stop, a finger is a parallelogram whose sides are this long, and lean so when open.
SIDE = 0.05715
LEAN = math.radians(40.55)

CLOSE_FULLY = 0.79
"""From this angle up a goal means "until the pads meet". Robotiq's driver sends 0.7929 for closed."""


@dataclass(frozen=True)
class Linkage:
    """The kinematics while the pads are parallel. Angles are the driven knuckle's, zero when open."""

    open_gap: float

    def gap(self, angle: float) -> float:
        return self.open_gap + 2 * SIDE * (math.sin(LEAN - angle) - math.sin(LEAN))

    def angle(self, gap: float) -> float:
        return LEAN - math.asin((gap - self.open_gap) / (2 * SIDE) + math.sin(LEAN))

    def goal_gap(self, angle: float) -> float:
        """The gap that a goal of this angle asks for."""
        return 0.0 if angle >= CLOSE_FULLY else max(self.gap(angle), 0.0)

    def lever(self, angle: float) -> float:
        """Metres of gap for a radian, and so also the drive's N·m for a newton on each pad."""
        return 2 * SIDE * math.cos(LEAN - angle)

    def advance(self, angle: float) -> float:
        """How much further from the base the pads are than when open: they move on an arc."""
        return SIDE * (math.cos(LEAN - angle) - math.cos(LEAN))
