"""A run as a file of messages, cheap enough to write always. `recording` makes an MCAP file of it."""

from __future__ import annotations

from collections.abc import Callable

from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.session.framing import encode
from robotiq_sim_bridge.session.messages import Message, Ready

HURRIED_RATE = 20.0
"""Samples in a second of simulated time, where that runs faster than the wall's."""


class Journal:
    """`Ready`, and then `Sample` and `Logged`. Nothing is buffered, so a crash loses nothing."""

    def __init__(self, path: str, ready: Ready, warn: Callable[[str], None]) -> None:
        try:
            self._file = open(path, "wb")  # noqa: SIM115
        except OSError as error:
            raise BridgeError(f"Can't record to {path}: {error.strerror}.") from None
        self._warn = warn
        self.scene = ready.scene
        """The objects as it last had them."""
        self.write(ready)

    def write(self, message: Message) -> None:
        if not self._file.closed:
            try:
                self._file.write(encode(message))
                self._file.flush()
            except OSError as error:
                self._file.raw.close()
                self._warn(f"The recording has ended early: {error.strerror}. The simulation goes on.")

    def close(self) -> None:
        self._file.close()
