"""What a port or a device needs of a protocol."""

from __future__ import annotations

from typing import Protocol

CHUNK = 1024
"""Bytes that are read from a client at once. No more are read until they have been answered."""


class Stream(Protocol):
    def feed(self, data: bytes) -> bytes:
        """The answers to the requests that `data` completes."""
