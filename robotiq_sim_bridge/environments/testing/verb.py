"""`test`: the linters, the type checker, the import rules and the tests of a checkout."""

from __future__ import annotations

import argparse
import os
import subprocess
from pathlib import Path

from robotiq_sim_bridge.environments.cache import to_stderr
from robotiq_sim_bridge.environments.prefix import PACKAGE
from robotiq_sim_bridge.environments.runtime import Runtime
from robotiq_sim_bridge.environments.testing import isaac_source, mypy_path, suite_runtime
from robotiq_sim_bridge.environments.testing.locking import write_lock
from robotiq_sim_bridge.errors import BridgeError

_ROOT = PACKAGE.parent
# A file's tests share simulations, so they stay together. test/selection.py puts the slowest files first.
_ON_EVERY_CORE = ("-n", "logical", "--maxprocesses", "4", "--dist", "loadfile", "--no-loadscope-reorder")
_SELECTING = ("--lf", "--last-failed", "--co", "--collect-only", "--sw", "--stepwise")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [quick | lint | lock NAME [UV OPTION ...] | PYTEST ARGUMENT ...]"
    parser.add_argument(
        "words",
        nargs="*",
        metavar="ARGUMENT",
        help="arguments that select tests run only those; `quick` leaves out the slow ones, and `lint` all",
    )


def run(arguments: argparse.Namespace) -> int:
    words = arguments.words
    if words[:1] == ["lock"] and words[1:]:
        return write_lock(words[1], words[2:])
    suite = suite_runtime()
    if words[:1] != ["quick"] and any(map(_selects_tests, words)):
        if not Path.cwd().is_relative_to(_ROOT) and not any(map(os.path.exists, words)):
            os.chdir(_ROOT)
        suite.hand_over("pytest", *words)
    steps = _lint_steps(suite)
    if words != ["lint"]:
        chosen = ["-m", *words] if words[:1] == ["quick"] else ["--durations=10", *words]
        steps["pytest"] = suite.command("pytest", *_ON_EVERY_CORE, *chosen)
    failed = []
    for name, command in steps.items():
        to_stderr(f"== {name}")
        if subprocess.run(command, cwd=_ROOT, env=_environment(name, suite), check=False).returncode:
            failed.append(name)
    if failed:
        raise BridgeError(f"These failed, as shown above: {', '.join(failed)}.")
    return 0


def _selects_tests(word: str) -> bool:
    if word.startswith("-"):
        return word.startswith(("-k", "-m")) or word in _SELECTING
    return word.startswith("test/") or ".py" in word or os.path.isdir(word)


def _lint_steps(suite: Runtime) -> dict[str, list[str]]:
    return {
        "ruff check": suite.command("ruff", "check"),
        "ruff format": suite.command("ruff", "format", "--check"),
        "mypy": suite.command("mypy"),
        "import rules": [str(Path(suite.python).with_name("lint-imports")), "--no-logo"],
    }


def _environment(step: str, suite: Runtime) -> dict[str, str]:
    if step != "mypy":
        return suite.environment
    return {**suite.environment, "PYTHONPATH": "", "MYPYPATH": mypy_path(isaac_source())}
