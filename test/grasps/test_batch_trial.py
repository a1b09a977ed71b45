"""The batch engine, on the CPU with a few worlds, against the single cell."""

import statistics

import pytest
from bar import across, write_box

from robotiq_sim_bridge import BridgeError, evaluate_grasps
from robotiq_sim_bridge.analysis.grasps.grasp import Grasp
from robotiq_sim_bridge.analysis.grasps.sampling import read_object, sample_grasps, surface
from robotiq_sim_bridge.launcher.cache import cache_dir
from robotiq_sim_bridge.launcher.testing import ycb_scan
from robotiq_sim_bridge.usd.options import SimulationOptions

GRASPS = {
    "held": across(0.1),
    "dropped": across(0.015, back=0.03),
    "collides": across(0.1, y=0.03),
    "missed": across(0.1, back=0.06),
}


@pytest.mark.parametrize("force", [60, 235])
def test_a_batch_gives_the_verdicts_and_the_figures_of_a_single_cell(tmp_path, force):
    from robotiq_sim_bridge.analysis.grasps.batch_trial import BatchTrial
    from robotiq_sim_bridge.analysis.grasps.trial import GraspTrial

    options = SimulationOptions(cache=str(cache_dir()), default_force=force)
    item = read_object(
        options.robot, file=write_box(tmp_path / "bar.obj"), scale=0.001, mass=2.0, friction=18 / force
    )
    grasps, single = [Grasp(name, pose, 0.1) for name, pose in GRASPS.items()], GraspTrial(options, item)
    # Fewer worlds than grasps, so that one takes a second grasp while the other goes on.
    for grasp, (name, result) in zip(
        grasps, BatchTrial(options, item, 2, "cpu").judge(grasps, False), strict=True
    ):
        expected = single.judge(grasp)
        assert (name, result.verdict, expected.verdict) == (grasp.name,) * 3
        assert result.gap == pytest.approx(expected.gap, abs=3e-4)
        assert len(result.contacts) == len(expected.contacts)
        if name == "held":
            assert result.reason == expected.reason
            assert result.closing_angle < 0.01
            assert result.distance == pytest.approx(expected.distance, abs=2e-4)
    single.simulation.close()


@pytest.mark.parametrize(
    ("device", "cause"), [("cuda:99", "no device cuda:99"), ("gpu", "cpu, cuda or cuda:N")]
)
def test_a_gpu_that_is_not_there_is_named(tmp_path, device, cause):
    with pytest.raises(BridgeError, match=cause):
        evaluate_grasps(
            write_box(tmp_path / "bar.obj"), [across(0.1)], scale=0.001, device=device, progress=False
        )


def test_a_scan_slides_into_the_same_place_as_on_a_single_cell():
    from robotiq_sim_bridge.analysis.grasps.batch_trial import BatchTrial
    from robotiq_sim_bridge.analysis.grasps.trial import GraspTrial

    options = SimulationOptions(cache=str(cache_dir()))
    item = read_object(options.robot, file=str(ycb_scan("011_banana")), mass=1.0, friction=0.5)
    grasps, single = sample_grasps(surface(item), options.robot, 9, seed=3), GraspTrial(options, item)
    batch = dict(BatchTrial(options, item, 3, "cpu").judge(grasps, False))
    apart = [abs(batch[each.name].closing_distance - single.judge(each).closing_distance) for each in grasps]
    single.simulation.close()
    assert statistics.median(apart) < 4e-6
