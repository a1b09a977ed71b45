"""Finds out before a long run, and not after it, that its result could not be saved."""

from __future__ import annotations

import os
from pathlib import Path

from robotiq_sim_bridge.errors import BridgeError


def check_writable(path: Path, flag: str) -> None:
    if (
        path.is_dir()
        or not path.parent.is_dir()
        or not os.access(path if path.exists() else path.parent, os.W_OK)
    ):
        raise BridgeError(f"Can't write to {path.absolute()}. Give another place with {flag}.")
