"""Isaac Sim can't run in the tests, so the type checker holds the adapter to NVIDIA's real source."""

import shutil
import subprocess
import sys

import pytest
from pxr import Usd

from robotiq_sim_bridge.backends.stage_lookup import contact_partners, incoming_joint_frame
from robotiq_sim_bridge.cli.test import _environment
from robotiq_sim_bridge.environments.prefix import PACKAGE
from robotiq_sim_bridge.environments.testing import suite_runtime
from robotiq_sim_bridge.robot.robot import build_robot
from robotiq_sim_bridge.scene.file import parse_scene
from robotiq_sim_bridge.stage.cell_stage import write_stage
from robotiq_sim_bridge.stage.options import SimulationOptions

# One for each extension that the adapter calls into: file, right text, wrong text, and what mypy says.
MISTAKES = [
    ("app", "app = SimulationApp({", "app = SimulationApp(config={", '"config" for "SimulationApp"'),
    ("app", "enable_extension(extension)", "enable_extension(extension, True)", '"enable_extension"'),
    ("app", 'else "physx"', 'else "PhysX"', '"switch_physics_engine"'),
    ("playing_stage", "RenderingManager.render()", "RenderingManager.draw()", 'no attribute "draw"'),
    ("playing_stage", "max_contact_count=", "max_contacts=", '"max_contacts" for "RigidPrim"'),
    ("playing_stage", "newton.update_fabric()", "newton.sync_fabric()", 'no attribute "sync_fabric"'),
    ("newton", "config.armature =", "config.joint_armature =", 'no attribute "joint_armature"'),
    ("engine", ".set_dof_max_efforts(", ".set_dof_max_forces(", 'no attribute "set_dof_max_forces"'),
]


def test_the_type_checker_catches_mistakes_in_calls_to_isaac_sim(tmp_path):
    engines = shutil.copytree(PACKAGE, tmp_path / PACKAGE.name) / "backends/isaac"
    for module, right, wrong, _ in MISTAKES:
        file = engines / f"{module}.py"
        assert right in file.read_text()
        file.write_text(file.read_text().replace(right, wrong))
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--config-file",
        PACKAGE.parent / "pyproject.toml",
        engines / "engine.py",
    ]
    done = subprocess.run(
        command, cwd=tmp_path, env=_environment("mypy", suite_runtime()), capture_output=True, text=True
    )
    for module, _, _, message in MISTAKES:
        assert any(f"{module}.py:" in line and message in line for line in done.stdout.splitlines()), (
            done.stdout
        )


def test_the_pads_partners_and_the_flanges_frame_are_found_on_the_stage(tmp_path):
    scene = parse_scene(
        "objects: [{name: free, shape: sphere, size: [0.02]},"
        " {name: post, shape: sphere, size: [0.02], position: [0.5, 0.5, 0.1], fixed: true}]",
        build_robot(),
    )
    written = write_stage(SimulationOptions(str(tmp_path), backend="physx"), scene, tmp_path)
    stage = Usd.Stage.Open(str(written.file))
    static = {"/World/table", f"/World/objects/post/{scene[1].colliders[0].name}"}
    assert set(contact_partners(stage)) == {*written.rig.bodies, "/World/objects/free", *static}
    knuckle = incoming_joint_frame(stage, "/World/robot/robotiq_85_left_knuckle_link")
    assert knuckle.rotate((0, 0, 1)) == pytest.approx((0, -1, 0), abs=1e-6)
