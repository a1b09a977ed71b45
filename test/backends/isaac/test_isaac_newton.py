"""Our stage and controllers on the Newton that Isaac Sim bundles, set up and stepped as Isaac Sim does it."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from robotiq_sim_bridge.environments.cache import cache_dir
from robotiq_sim_bridge.environments.meshes import mesh_root
from robotiq_sim_bridge.environments.testing import isaac_newton_runtime, isaac_source
from robotiq_sim_bridge.robot.robot import build_robot

FORCES = (20, 235)
CASES = [(linkage, width) for linkage in ("compliant", "parallel") for width in (0.005, 0.08)]


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    """All in one process, which compiles Newton's kernels once."""
    folder, runtime = tmp_path_factory.mktemp("isaac_newton"), isaac_newton_runtime()
    request = {
        "isaac_source": str(isaac_source()),
        "meshes": str(mesh_root()),
        "cases": [(*case, FORCES) for case in CASES],
        "cache": str(cache_dir()),
    }
    (folder / "request.json").write_text(json.dumps(request))
    script = Path(__file__).with_name("isaac_newton_grips.py")
    subprocess.run([runtime.python, script, folder], env=runtime.environment, cwd=folder, check=True)
    return json.loads((folder / "measured.json").read_text())


def test_it_is_the_version_that_isaac_sim_bundles(measured):
    changes = (isaac_source() / "isaacsim/exts/isaacsim.physics.newton/docs/CHANGELOG.md").read_text()
    assert measured["newton"] == re.search(r"Newton\D{1,30}(\d+\.\d+\.\d+)", changes)[1]
    assert measured["time_step"] == pytest.approx(1 / 500)


@pytest.mark.parametrize("force", FORCES)
@pytest.mark.parametrize(("linkage", "width"), CASES)
def test_force_and_gap_are_within_the_bounds(measured, linkage, width, force):
    grip = measured["grips"][CASES.index((linkage, width))][FORCES.index(force)]
    pads, bound = np.array(grip["pad_forces"]), max(0.05 * force, 1.5)
    assert grip["outcome"] == "stalled"
    assert grip["force"] == pytest.approx(force, abs=bound)
    assert pads == pytest.approx(force, abs=bound)
    assert np.ptp(pads, axis=0).max() < 0.02 * force
    assert grip["gap"] == pytest.approx(width, abs=0.0015)


def test_the_squeeze_acts_on_the_face_of_each_pad(measured):
    """The torque about a face's centre is the force times an arm that ends where the block touches."""
    tip = build_robot().gripper.fingertip
    for grips in measured["grips"]:
        for force, grip in zip(FORCES, grips, strict=True):
            across, along, _ = np.abs(grip["pad_torques"]).max(axis=0) / force
            assert across < tip.width / 2
            assert along < (tip.end - tip.start) / 2


def test_the_flange_carries_the_gripper(measured):
    mass = sum(
        link.inertial.mass
        for link in build_robot().tree.links
        if link.inertial and link not in build_robot().arm.links
    )
    for grips in measured["grips"]:
        assert grips[0]["flange_force"] == pytest.approx([0, 0, 9.81 * mass], abs=0.03 * 9.81 * mass)
