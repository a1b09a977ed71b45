"""Has uv write a lock file from the NAME.in beside it."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence

from robotiq_sim_bridge.environments.cache import to_stderr
from robotiq_sim_bridge.environments.index import uv_environment
from robotiq_sim_bridge.environments.lock_files import lock_file
from robotiq_sim_bridge.environments.python import VERSION, find_python
from robotiq_sim_bridge.environments.uv import find_uv

_OPTIONS = "# uv options:"


def write_lock(name: str, more_options: Sequence[str] = ()) -> int:
    """Returns uv's exit status. Locked versions stay, unless `more_options` has uv's `--upgrade`."""
    source = lock_file(name, ".in")
    lines = source.read_text(encoding="utf-8").splitlines()
    options = [word for line in lines if line.startswith(_OPTIONS) for word in line[len(_OPTIONS) :].split()]
    if "--python-version" not in options:
        options += ["--python-version", VERSION]
    command = [find_uv(to_stderr), "pip", "compile", source.name, "--output-file", f"{name}.txt", "--quiet"]
    command += ["--universal", "--python", str(find_python())]
    command += ["--custom-compile-command", f"./run test lock {name}", *options, *more_options]
    # Only the main index: a machine's extra wheels serve its own platform, and a lock must serve all.
    local = ("UV_EXTRA_INDEX_URL", "UV_FIND_LINKS")
    environment = {name: value for name, value in uv_environment().items() if name not in local}
    return subprocess.run(command, cwd=source.parent, env=environment, check=False).returncode
