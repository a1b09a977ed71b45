"""The files that a verb writes. They are checked before a long run, and not after it."""

from __future__ import annotations

import os
import sys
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


def check_output(path: Path, flag: str, suffixes: tuple[str, ...]) -> None:
    """Also refuses to replace a file of another kind, which is most likely an input given by mistake."""
    check_writable(path, flag)
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in suffixes:
        raise BridgeError(f"{flag} would replace {path}, which is no {suffixes[0]} file. Give another name.")


def write_output(path: Path, text: str) -> bool:
    """Whether it worked. It does not raise, as the verb's other results are still worth having."""
    try:
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        print(f"error: Can't write to {path}: {error.strerror}.", file=sys.stderr)
        return False
    print(f"Wrote {path}", file=sys.stderr)
    return True
