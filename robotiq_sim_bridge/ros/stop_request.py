"""Turns Ctrl-C, and the other signals that ask a process to end, into a flag."""

from __future__ import annotations

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

from robotiq_sim_bridge.signals import end_with_parent

LAUNCH_VARIABLE = "ROBOTIQ_SIM_LAUNCH_PID"


class StopRequest:
    def __init__(self) -> None:
        self.made = False
        self._raising = False
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, self._on_signal)
        if LAUNCH_VARIABLE in os.environ:
            # A launch that gets SIGTERM or SIGKILL does not end its processes.
            end_with_parent(int(os.environ[LAUNCH_VARIABLE]), signal.SIGTERM)

    @contextmanager
    def interrupting(self) -> Iterator[None]:
        """For long work that can't look at the flag: the first signal raises KeyboardInterrupt in it."""
        self._raising = True
        try:
            if self.made:
                raise KeyboardInterrupt
            yield
        finally:
            self._raising = False

    def _on_signal(self, *_: object) -> None:
        first, self.made = not self.made, True
        if first and self._raising:
            raise KeyboardInterrupt
