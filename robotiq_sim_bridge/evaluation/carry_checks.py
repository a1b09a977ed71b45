"""The rows for a gripper that lifts: Coulomb's law, the rated payload, and shaking."""

from __future__ import annotations

from collections.abc import Iterator

from robotiq_sim_bridge.evaluation import carrying
from robotiq_sim_bridge.evaluation.grip_checks import MM
from robotiq_sim_bridge.evaluation.rows import Row, Sample, Sweep
from robotiq_sim_bridge.evaluation.trial import Trial
from robotiq_sim_bridge.scene.file import read_scene

_NEEDED = "m·g / 2µ (N)"


def slip_rows(trial: Trial, sweep: Sweep) -> Iterator[Row]:
    thresholds, heights, creeps = [], [], []
    for mass, friction in sweep.loads:
        series, needed = f"{mass:g} kg, µ {friction:g}", carrying.coulomb_force(mass, friction)
        thresholds.append(Sample(series, needed, carrying.slip_threshold(trial, mass, friction)))
        heights.append(
            Sample(series, needed, carrying.height_lifted(trial, mass, friction, 0.75 * needed) * MM)
        )
        creeps.append(Sample(series, needed, carrying.creep(trial, mass, friction) * MM))
    method = (
        "Lifted at 1.25 times m·g / 2µ and then eased off in steps of 0.05: the least multiple that holds."
    )
    yield Row("slip threshold", method, "×", 1.25, _NEEDED, tuple(thresholds))
    method = "How high the block comes when the arm rises 50 mm with 0.75 times that force."
    yield Row("drop when too weak", method, "mm", 1, _NEEDED, tuple(heights))
    yield Row(
        "creep", "Movement in 10 s, held in the air at twice that force.", "mm", 0.5, _NEEDED, tuple(creeps)
    )


def payload_rows(trial: Trial, sweep: Sweep) -> Iterator[Row]:
    (payload,) = read_scene("payload", trial.simulation.robot)
    slip = carrying.pick_and_place(trial, payload, trial.gripper.max_force).slip
    method = "Slip of 5 kg at friction 0.3 and 235 N, lifted and carried 20 cm."
    yield Row("rated payload", method, "mm", 1, "mass (kg)", (Sample("", payload.inertial.mass, slip * MM),))


def shaking_rows(trial: Trial, sweep: Sweep) -> Iterator[Row]:
    slips, ringing = [], []
    for axis in sweep.shaken_axes:
        shaken = carrying.shake(trial, mass=1.0, friction=0.8, force=100.0, axis=axis, seconds=15.0)
        slips.append(Sample(f"along {axis}", shaken.acceleration, shaken.slip * MM))
        ringing.append(Sample(f"along {axis}", shaken.acceleration, shaken.ringing))
    peak = "measured peak (m/s²)"
    yield Row(
        "shaking", "Slip of 1 kg at friction 0.8 and 100 N in 15 s at 1 g, 3 Hz.", "mm", 2, peak, tuple(slips)
    )
    yield Row(
        "wrist ringing", "Swing of the flange's force from 0.3 s after that.", "N", 0.5, peak, tuple(ringing)
    )
