"""The gripper as a Modbus slave. Like the real one, it answers a bad request with silence."""

from __future__ import annotations

import struct

from robotiq_sim_bridge.control.gripper.registers import CommandRegisters, Fault
from robotiq_sim_bridge.wire.gripper import RemoteGripper
from robotiq_sim_bridge.wire.rtu import (
    BLOCK_SIZE,
    WRITE_MANY,
    WRITE_ONE,
    Request,
    RequestParser,
    build_frame,
)

COMMAND_BLOCK, STATUS_BLOCK = 1000, 2000
SILENCE = 1.0
"""Seconds without a request, after which the next reply shows the fault NO_COMMUNICATION."""

_FIELD_BYTES = CommandRegisters(0, 0, 0, 0, 3, 4, 5)._asdict()


class ModbusStream:
    """One client's bytes."""

    def __init__(self, gripper: RemoteGripper) -> None:
        self._gripper, self._parser = gripper, RequestParser()

    def feed(self, data: bytes) -> bytes:
        return b"".join(map(self._answer, self._parser.feed(data)))

    def _answer(self, request: Request) -> bytes:
        function, read_address, read_count, write_address, data = request
        reads = function not in (WRITE_ONE, WRITE_MANY)
        block = STATUS_BLOCK if read_address >= STATUS_BLOCK else COMMAND_BLOCK
        read, written = (
            _span(block, read_address, 2 * read_count),
            _span(COMMAND_BLOCK, write_address, len(data)),
        )
        if (reads and not read) or (data and not written):
            return b""
        silent = self._gripper.hear() >= SILENCE
        if data:
            fields = CommandRegisters.unpack((bytes(written.start) + data).ljust(6, b"\0")[:6])._asdict()
            self._gripper.write(
                {name: fields[name] for name, byte in _FIELD_BYTES.items() if byte in written}
            )
        if reads:
            contents = self._block(block, silent).ljust(BLOCK_SIZE, b"\0")
            return build_frame(function, bytes((len(read),)) + contents[read.start : read.stop])
        echo = data if function == WRITE_ONE else struct.pack(">H", len(data) // 2)
        return build_frame(function, struct.pack(">H", write_address) + echo)

    def _block(self, block: int, silent: bool) -> bytes:
        status = self._gripper.read()
        if block == COMMAND_BLOCK:
            return status.command.pack()
        registers = status.registers
        if silent and not registers.fault:
            registers = registers._replace(fault=Fault.NO_COMMUNICATION)
        return registers.pack()


def _span(block: int, address: int, size: int) -> range:
    """Which of the block's bytes these are. Empty if any of them lies outside it."""
    first = 2 * (address - block)
    return range(first, first + size) if 0 <= first <= BLOCK_SIZE - size else range(0)
