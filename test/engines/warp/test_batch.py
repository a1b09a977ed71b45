"""The batch engine on the CPU, with a few worlds."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from batch_rows import BOUNDS, Worldwise, measure

from robotiq_sim_bridge import BridgeError
from robotiq_sim_bridge.core.pose import Pose
from robotiq_sim_bridge.launcher.cache import cache_dir
from robotiq_sim_bridge.robots.start import build_robot
from robotiq_sim_bridge.scene.file import object_from_keys
from robotiq_sim_bridge.scene.scene import Scene
from robotiq_sim_bridge.sim.batch import Batch
from robotiq_sim_bridge.usd.options import SimulationOptions


@pytest.fixture(scope="module")
def each():
    return Worldwise(3, "cpu")


def test_checks_rows_hold_in_worlds_that_differ(each):
    for (name, bound), values in zip(BOUNDS.items(), measure(each, seconds=0.6, slowest=0.08), strict=True):
        assert values.max() <= bound, (name, values)


def test_a_world_that_diverges_or_resets_harms_no_other(each):
    each.start()
    each.grip(0.0, (60, 100, 140))
    each.run(0.6)
    each.load((0, np.nan, 0), 0)
    (forces,) = each.run(0.1, watch=["force"])
    assert each.worlds.diverged.numpy().tolist() == [False, True, False]
    assert forces[:, (0, 2)] == pytest.approx(np.tile((60, 140), (10, 1)), rel=0.02)
    each.worlds.resets.assign(np.array((True, True, False)))
    each.run(0.01)
    each.grip(0.0, (0, 200, 0))
    each.run(0.7)
    assert each.read("force") == pytest.approx((0, 200, 140), rel=0.02, abs=0.1)
    assert not each.worlds.diverged.numpy().any()


def test_a_spinning_object_does_not_swerve():
    options = SimulationOptions(cache=str(cache_dir()), robot=(robot := build_robot()))
    box = {"shape": "box", "size": (0.02, 0.04, 0.06), "position": (0.03, 0.02, 0.01)}
    item = object_from_keys("part", {"parts": [box], "position": (1, 1, 1)}, robot, robot.start_poses())
    batch = Batch(options, Scene((replace(item, gravity=False),)), 1, "cpu")
    tick, centres = batch.ticker(lambda tick: tick()), []
    tick()
    for step in range(50):
        torque = 1000 * np.array(item.inertial.moments) * (step < 2)
        batch.worlds.loads.assign(np.array([[(0, 0, 0, *torque)]], np.float32))
        tick()
        pose = Pose.from_row(batch.worlds.tick.record.object_poses.numpy()[0, 0].tolist())
        centres.append(pose.transform(item.inertial.centre.position))
    assert np.linalg.norm(batch.worlds.tick.record.object_twists.numpy()[0, 0, 3:]) > 20
    assert np.array(centres[2:]) == pytest.approx(np.linspace(centres[2], centres[-1], 48), abs=5e-5)


def test_more_contacts_than_there_is_room_for_are_an_error():
    each = Worldwise(1, "cpu", contacts=6)
    each.start()
    each.grip(0.0, 60)
    with pytest.raises(BridgeError, match="more than the 6 points of contact"):
        each.run(0.6)


@pytest.mark.parametrize(
    ("key", "keys"),
    [
        ("joints", {"shape": "model", "file": Path(__file__).parents[2] / "stored" / "model_1.urdf"}),
        ("restitution", {"shape": "sphere", "size": 0.03, "restitution": 0.5}),
        ("velocity", {"shape": "sphere", "size": 0.03, "velocity": (1, 0, 0)}),
        ("break_force", {"shape": "sphere", "size": 0.03, "break_force": 30}),
    ],
)
def test_what_a_batch_can_not_honour_is_refused_by_name(key, keys):
    options = SimulationOptions(cache=str(cache_dir()), robot=(robot := build_robot()))
    scene = Scene((object_from_keys("part", keys, robot, robot.start_poses()),))
    with pytest.raises(BridgeError, match=f"'part' has `{key}`"):
        Batch(options, scene, 2, "cpu")
