"""What the rest of the package knows of a backend. Reading it imports no engine."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Backend:
    name: str
    title: str
    linkage: str
    """The one that `linkage:=auto` takes."""
