"""Finds the user's Isaac Sim and checks that it can start, without installing anything into it."""

from __future__ import annotations

import glob
import json
import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from robotiq_sim_bridge.environments.steps import probe
from robotiq_sim_bridge.errors import BridgeError

OLDEST, FIRST_UNKNOWN = (6, 2), (7, 0)
_STANDALONE = "Or choose the standalone runtime (runtime:=standalone, --runtime standalone)."
# Importing isaacsim would ask for its licence, so this reads only what pip recorded.
_DESCRIBE = """
import importlib.metadata, json
try:
    found = importlib.metadata.distribution("isaacsim-app")
    print(json.dumps([found.version, str(found.locate_file("isaacsim"))]))
except importlib.metadata.PackageNotFoundError:
    print("null")
"""


@dataclass(frozen=True)
class IsaacSim:
    python: str
    version: str
    folder: Path
    from_pip: bool


def find_isaac(isaac_python: str, environment: dict[str, str]) -> IsaacSim | None:
    """The Isaac Sim of `isaac_python`, which must have one, or else the first in the usual places."""
    if not isaac_python:
        return next(filter(None, (_describe(python, environment) for python in _usual_places())), None)
    path = Path(shutil.which(isaac_python) or os.path.expanduser(isaac_python)).absolute()
    if os.path.isdir(path):
        path = path / "python.sh" if os.path.exists(path / "python.sh") else path / "bin/python"
    wanted = "Give Isaac Sim's python.sh, or the Python into which pip installed isaacsim."
    if not os.access(path, os.X_OK):
        raise BridgeError(f"isaac_python: {path} is not a program that can be run. {wanted}")
    found = _describe(str(path), environment)
    if found is None:
        raise BridgeError(f"isaac_python: {path} has no Isaac Sim. {wanted}")
    return found


def no_isaac() -> BridgeError:
    return BridgeError(
        "No Isaac Sim was found: not in the Pythons on the path, nor in $ISAACSIM_PATH, ~/isaacsim, "
        "/isaac-sim or /opt/isaacsim. Set isaac_python to its python.sh, or to the Python into which pip "
        f"installed isaacsim. {_STANDALONE}"
    )


def check_version(isaac: IsaacSim) -> None:
    numbers = tuple(int(number) for number in re.findall(r"\d+", isaac.version)[:2])
    if not OLDEST <= numbers < FIRST_UNKNOWN:
        raise BridgeError(
            f"Isaac Sim {isaac.version} in {isaac.folder} is not supported: the bridge needs "
            f"{OLDEST[0]}.{OLDEST[1]} or a later {OLDEST[0]}.x. Set isaac_python to such a one. {_STANDALONE}"
        )


def check_licence(isaac: IsaacSim, environment: dict[str, str]) -> None:
    """A pip install asks on its first import, and the worker has no terminal to answer on."""
    if not isaac.from_pip or environment.get("OMNI_KIT_ACCEPT_EULA", "").lower() in ("y", "yes", "1"):
        return
    # With its input closed, the question fails the import and stays unanswered.
    command = [isaac.python, "-c", "from isaacsim import SimulationApp"]
    if probe(command, environment) is None:
        raise BridgeError(
            "Isaac Sim can't be imported, most likely as NVIDIA's licence has not been accepted yet, which "
            f"only you can do. Run `{shlex.join(command)}` once to read it and answer, or, if you agree to "
            f"it, set OMNI_KIT_ACCEPT_EULA=YES. {_STANDALONE}"
        )


def check_gpu(environment: dict[str, str]) -> None:
    listed = probe(["nvidia-smi", "--list-gpus"], environment)
    if not listed and not glob.glob("/dev/nvidia[0-9]*"):
        raise BridgeError(
            "Isaac Sim needs an NVIDIA RTX GPU, and `nvidia-smi` finds none. Install NVIDIA's driver, and "
            f"start a container with `--gpus all`. {_STANDALONE}"
        )


def _usual_places() -> list[str]:
    home, variable = Path.home(), os.environ.get
    environments = [variable("VIRTUAL_ENV"), variable("CONDA_PREFIX"), sys.prefix, home / "env_isaacsim"]
    programs = [*(Path(folder, "bin") for folder in environments if folder), *map(Path, os.get_exec_path())]
    # pip puts an `isaacsim` command beside the Python, which spares us starting each Python to ask it.
    places = [folder / "python3" for folder in programs if os.path.exists(folder / "isaacsim")]
    unpacked = [variable("ISAACSIM_PATH"), variable("ISAAC_PATH"), home / "isaacsim", home / "isaac-sim"]
    places += [Path(folder, "python.sh") for folder in (*unpacked, "/isaac-sim", "/opt/isaacsim") if folder]
    return [
        str(place) for place in dict.fromkeys(places) if place.is_absolute() and os.access(place, os.X_OK)
    ]


def _describe(python: str, environment: dict[str, str]) -> IsaacSim | None:
    folder = Path(python).resolve().parent
    if python.endswith(".sh") and (folder / "VERSION").is_file():
        version = (folder / "VERSION").read_text(encoding="utf-8", errors="replace").strip()
        return IsaacSim(python, version.partition("+")[0], folder, from_pip=False)
    try:
        version, location = json.loads(probe([python, "-c", _DESCRIBE], environment) or "null")
    except (TypeError, ValueError):
        return None
    return IsaacSim(python, version, Path(location), from_pip=True)
