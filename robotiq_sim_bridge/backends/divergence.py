"""The error for a simulation that has blown up."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.geometry.pose import Array

RUNAWAY = 1e6
"""In m/s or rad/s. No real motion comes near it."""


def diverged(path: str) -> BridgeError:
    """`path` is the prim of the object or the joint that caused it."""
    return BridgeError(
        f"The simulation turned non-finite, starting at '{path.rpartition('/')[2]}'. Look for an extreme "
        "mass, speed or tuning value there, or raise physics_rate."
    )


def culprit(paths: Sequence[str], before: Array, now: Array) -> str:
    """Of the parts whose speed has run away, the one that was fastest before: it passes it on to the rest."""
    return paths[int(np.argmax(np.where(now < RUNAWAY, -1.0, before)))]
