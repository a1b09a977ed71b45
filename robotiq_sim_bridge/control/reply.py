"""The answer to a request that has no result of its own, and to any request that is refused."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Reply:
    id: int
    error: str = ""
    """Why the request was refused. Empty if it was carried out."""
    kind: str = ""
    """The name of the error's class."""
