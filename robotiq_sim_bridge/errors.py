"""The one error that users are meant to read."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class BridgeError(Exception):
    """A failure whose message names the cause and the way out. It is shown without a traceback."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """The sentences that follow "unknown ...": the nearest valid name, if one is near, and all of them."""
    names = list(choices)
    nearest = difflib.get_close_matches(word, names, n=1)
    hint = f"Did you mean '{nearest[0]}'? " if nearest else ""
    return f"{hint}The choices are: {', '.join(names)}."
