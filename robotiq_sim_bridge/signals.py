"""How a process learns that it is to end: from its parent's death, and from Ctrl-C."""

from __future__ import annotations

import ctypes
import math
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

_PR_SET_PDEATHSIG = 1
_ONE_PRESS = 0.5  # seconds


def end_with_parent(parent: int, number: signal.Signals) -> None:
    """Has the signal sent to this process when `parent` dies, or now if it has died already."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, number, 0, 0, 0)
    if os.getppid() != parent:
        signal.raise_signal(number)


def interrupt_once_a_press() -> None:
    """Makes a burst of SIGINTs one KeyboardInterrupt, as a second would cut the clean-up of the first.

    `timeout` sends two, and Linux may send `end_with_parent`'s once for each thread of the parent.
    """
    pressed = -math.inf

    def interrupt(*_: object) -> None:
        nonlocal pressed
        if time.monotonic() - pressed > _ONE_PRESS:
            pressed = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)


@contextmanager
def interrupt_deferred() -> Iterator[None]:
    """Holds Ctrl-C back until the block ends. rclpy fails if one comes while it converts a message."""
    presses: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: presses.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if presses:
            signal.raise_signal(signal.SIGINT)
