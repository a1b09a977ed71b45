"""Every group of rows, in the order in which `check` measures them."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from robotiq_sim_bridge.experiments import carry_checks, grip_checks
from robotiq_sim_bridge.experiments.rows import Row, Sweep
from robotiq_sim_bridge.experiments.trial import Trial

CHECKS: dict[str, Callable[[Trial, Sweep], Iterator[Row]]] = {
    "pinch": grip_checks.pinch_rows,
    "speed": grip_checks.speed_rows,
    "position": grip_checks.position_rows,
    "impact": grip_checks.impact_rows,
    "parallelism": grip_checks.parallelism_rows,
    "encompassing": grip_checks.encompassing_rows,
    "slip": carry_checks.slip_rows,
    "payload": carry_checks.payload_rows,
    "shaking": carry_checks.shaking_rows,
}
