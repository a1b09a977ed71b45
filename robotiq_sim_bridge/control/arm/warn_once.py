"""Keeps a stream of commands with the same fault from flooding the log."""

from __future__ import annotations

import re
from collections.abc import Callable

_NUMBER = re.compile(r"[-+]?\d[\d.,e+-]*")
_MOST_KINDS = 100


class WarnOnce:
    """Passes on the first warning of each kind. Those that differ only in their numbers are of one kind."""

    def __init__(self, warn: Callable[[str], object]) -> None:
        self._warn = warn
        self._given: set[str] = set()

    def __call__(self, text: str) -> None:
        kind = _NUMBER.sub("", text)
        if kind not in self._given:
            if len(self._given) >= _MOST_KINDS:
                self.reset()
            self._given.add(kind)
            self._warn(text)

    def reset(self) -> None:
        self._given.clear()
