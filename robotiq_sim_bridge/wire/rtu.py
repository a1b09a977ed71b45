"""Modbus RTU framing: finds the requests for the gripper in a stream of bytes.

A real bus ends a frame with a silence, which neither TCP nor a pseudo-terminal keeps. So a frame is known by
its layout and its CRC. Modbus libraries would do this too, but the node's Python has none, and we install
nothing into it.
"""

from __future__ import annotations

import re
import struct
from typing import NamedTuple

SLAVE = 9
READ_HOLDING, READ_INPUT, WRITE_ONE, WRITE_MANY, READ_WRITE = 3, 4, 6, 16, 23
BLOCK_SIZE = 16
"""Bytes in each of the gripper's two blocks of registers."""

# Bytes before a request's data. Where there are more than 6, the last of them is the data's length.
_HEADERS = {READ_HOLDING: 6, READ_INPUT: 6, WRITE_ONE: 6, WRITE_MANY: 7, READ_WRITE: 11}
_START = re.compile(b"%c[%b]" % (SLAVE, bytes(_HEADERS)))
LONGEST_FRAME = max(_HEADERS.values()) + BLOCK_SIZE + 2


class Request(NamedTuple):
    function: int
    read_address: int = 0
    read_count: int = 0
    write_address: int = 0
    data: bytes = b""


def _crc_of_byte(value: int) -> int:
    for _ in range(8):
        value = value >> 1 ^ (0xA001 if value & 1 else 0)
    return value


_CRC_TABLE = [_crc_of_byte(value) for value in range(256)]


def _crc(data: bytes) -> int:
    """Zero for a frame that ends in its right CRC."""
    crc = 0xFFFF
    for byte in data:
        crc = crc >> 8 ^ _CRC_TABLE[crc & 0xFF ^ byte]
    return crc


def build_frame(function: int, payload: bytes) -> bytes:
    body = bytes((SLAVE, function)) + payload
    return body + _crc(body).to_bytes(2, "little")


class RequestParser:
    """Takes a stream in pieces of any size. Whatever is no valid request is skipped."""

    def __init__(self) -> None:
        self.pending = b""
        """What may yet become a frame. It is shorter than LONGEST_FRAME."""

    def feed(self, data: bytes) -> list[Request]:
        stream, used, requests = self.pending + data, 0, []
        for start in (match.start() for match in _START.finditer(stream)):
            # A frame that was cut short never holds up those behind it.
            if start >= used and (frame := _valid_frame(stream[start : start + LONGEST_FRAME])):
                used = start + len(frame)
                requests.append(_decode(frame))
        self.pending = stream[max(used, len(stream) - LONGEST_FRAME + 1) :]
        return requests


def _valid_frame(stream: bytes) -> bytes | None:
    """The frame that `stream` begins with."""
    length = _HEADERS[stream[1]]
    if len(stream) < length:
        return None
    if length > 6:
        registers, size = struct.unpack_from(">HB", stream, length - 3)
        if size != 2 * registers or not size:
            return None
        length += size
    frame = stream[: length + 2]
    return frame if len(frame) == length + 2 and _crc(frame) == 0 else None


def _decode(frame: bytes) -> Request:
    function, address, count = struct.unpack_from(">BHH", frame, 1)
    if function == WRITE_ONE:
        return Request(function, write_address=address, data=frame[4:6])
    if function == WRITE_MANY:
        return Request(function, write_address=address, data=frame[7:-2])
    if function == READ_WRITE:
        return Request(function, address, count, int.from_bytes(frame[6:8], "big"), frame[11:-2])
    return Request(function, address, count)
