"""How a tunable value is kept in USD."""

from __future__ import annotations

import math
from dataclasses import dataclass

DEGREES, PER_DEGREE = math.degrees(1), math.radians(1)


@dataclass(frozen=True)
class Storage:
    schemas: str
    names: str
    """Separated by spaces, as `schemas` are. Each gets the same value."""
    type: str = "float"
    scale: float = 1.0
    """USD's value for one SI unit."""
    within: tuple[float, ...] = ()
    start: int = 0
    """If the value is a part of an array: the engine's default for that array, and where the part begins."""
    on_material: bool = False
