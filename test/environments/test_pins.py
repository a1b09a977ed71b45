import ast
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest
from packaging.requirements import Requirement

from robotiq_sim_bridge.environments.engine import GROUPS
from robotiq_sim_bridge.environments.install import install_environment
from robotiq_sim_bridge.environments.pins import pins_by_group, requirements
from robotiq_sim_bridge.environments.prefix import PACKAGE
from robotiq_sim_bridge.environments.testing import SUITE_GROUPS
from robotiq_sim_bridge.environments.uv import find_uv
from robotiq_sim_bridge.errors import BridgeError

ENVIRONMENTS = {**GROUPS, "ros-python": ["ros-python"], "test": SUITE_GROUPS}


def test_every_pin_is_exact():
    for pin in requirements(pins_by_group()):
        assert [part.operator for part in Requirement(pin).specifier] == ["=="], pin


@pytest.mark.parametrize("python", ["3.10", "3.11", "3.12"])
def test_what_is_laid_over_a_ros_has_one_version_of_each_package(python):
    pins = map(Requirement, requirements(["matplotlib", "viser"]))
    names = Counter(
        pin.name for pin in pins if not pin.marker or pin.marker.evaluate({"python_version": python})
    )
    assert names["numpy"] == 1
    assert max(names.values()) == 1


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_no_dependency_is_missing_from_the_pins(name):
    python = install_environment(name, ENVIRONMENTS[name])
    done = subprocess.run(
        [find_uv(print), "pip", "check", "--python", python], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_newtons_environment_holds_nothing_under_nvidias_licence():
    def proprietary(backend):
        root = install_environment(backend, GROUPS[backend]).parents[1]
        return {
            file.parent.name.partition("-")[0]
            for file in root.glob("lib/*/site-packages/*.dist-info/METADATA")
            for line in file.read_text().lower().splitlines()
            if line.startswith(("license:", "license-expression:")) and "nvidia" in line
        }

    assert proprietary("newton") == set()
    assert "ovphysx" in proprietary("physx")


def test_an_unknown_group_gets_the_nearest_name():
    with pytest.raises(BridgeError, match="Did you mean 'viser'"):
        requirements(["visor"])


def test_package_xml_names_what_the_node_and_the_launch_file_import():
    imported = set()
    for file in [*PACKAGE.glob("ros/**/*.py"), *PACKAGE.parent.glob("launch/*.py")]:
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    manifest = ElementTree.parse(PACKAGE.parent / "package.xml")
    declared = {entry.text.removeprefix("python3-") for entry in manifest.iter("exec_depend")}
    assert "rclpy" in imported
    assert imported - sys.stdlib_module_names - {PACKAGE.name} <= declared
