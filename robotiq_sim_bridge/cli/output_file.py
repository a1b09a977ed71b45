"""Finds out before a long run, and not after it, that its result could not be saved."""

from __future__ import annotations

import os
from pathlib import Path

from robotiq_sim_bridge.errors import BridgeError


def check_writable(path: Path, flag: str) -> None:
    try:
        replaced = path.exists()
        fits = path.parent.is_dir() and not path.is_dir()
    except OSError as error:
        raise BridgeError(
            f"Can't write to {path}: {error.strerror}. Give another place with {flag}."
        ) from None
    if not (fits and os.access(path if replaced else path.parent, os.W_OK)):
        raise BridgeError(f"Can't write to {path.absolute()}. Give another place with {flag}.")
