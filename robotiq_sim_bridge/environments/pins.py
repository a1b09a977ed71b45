"""Reads pins.txt, the one place where the version of every package stands."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from robotiq_sim_bridge.errors import BridgeError, suggest


def pins_by_group() -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    heading: list[str] = []
    for line in Path(__file__).with_name("pins.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[] ").split()
        elif line and not line.startswith("#"):
            for group in heading:
                groups.setdefault(group, []).append(line)
    return groups


def requirements(groups: Iterable[str]) -> list[str]:
    """The pins of all these groups, sorted, each once."""
    known = pins_by_group()
    pins: set[str] = set()
    for group in groups:
        if group not in known:
            raise BridgeError(f"There is no group of packages named '{group}'. {suggest(group, known)}")
        pins.update(known[group])
    return sorted(pins)
