"""The simulated gripper against a real one's recordings. The manual's plot is left in `tmp_path`."""

import droid
import pytest
from wire_clients import shared_data


@pytest.mark.parametrize("backend", ["newton", "physx"])
def test_the_fingers_move_as_a_real_grippers_did(new_trial, backend, tmp_path):
    strokes = list(droid.read_strokes(shared_data("droid/droid_2f85_traces.csv")))
    trial = new_trial(backend=backend)
    for stroke in strokes:
        droid.replay(trial, stroke)
    error, delay = min((droid.rms(strokes, step / 100), step / 100) for step in range(11))
    print(f"{len(strokes)} strokes: {error:.1f} counts RMS at {delay} s, {droid.rms(strokes, 0):.1f} at none")
    droid.plot(strokes, delay, tmp_path / "droid.png")
    assert sum(stroke.moving.sum() for stroke in strokes) > 300
    assert error < 13
    for direction in (1, -1):
        real = droid.steady_speed([stroke.real for stroke in strokes], direction)
        simulated = droid.steady_speed([stroke.sampled(delay) for stroke in strokes], direction)
        print(
            f"{'closing' if direction > 0 else 'opening'}: {simulated:.0f} counts a second, real {real:.0f}"
        )
        assert simulated == pytest.approx(real, rel=0.15)
