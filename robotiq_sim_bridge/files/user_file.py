"""The bytes and the text of a file that a user names."""

from __future__ import annotations

import codecs
from pathlib import Path

from robotiq_sim_bridge.errors import BridgeError

MEGABYTE = 1_000_000

# UTF-32's marks come first, as one of them begins with UTF-16's.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)


def read_limited(path: str | Path, limit: int) -> bytes:
    try:
        file = Path(path).expanduser()
        if file.exists() and not file.is_file():  # Opening a pipe would wait for ever.
            raise BridgeError(f"{path}: this is a folder or a device. Name a file.")
        with file.open("rb") as stream:
            data = stream.read(limit + 1)
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BridgeError(f"{path}: this can't be read ({reason}). Check the path.") from None
    if len(data) > limit:
        raise too_large(str(path), limit)
    return data


def too_large(source: str, limit: int) -> BridgeError:
    return BridgeError(f"{source}: this is larger than the limit of {limit // MEGABYTE} MB. Make it smaller.")


def decode(data: bytes) -> str:
    """Text in any Unicode encoding, or else in Windows' Western one."""
    for marks, encoding in _MARKS:
        if data.startswith(marks):
            return data.decode(encoding, errors="replace")
    if data[:2].count(0) == 1:  # UTF-16 with no mark, beginning with a character of ASCII.
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
