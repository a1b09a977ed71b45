"""The cells that the pytest plugin keeps running between tests."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from robotiq_sim_bridge.api.cell import Cell
from robotiq_sim_bridge.api.summary import summary
from robotiq_sim_bridge.errors import BridgeError
from robotiq_sim_bridge.session.messages import RunState, SetState

_KEPT = 3  # Each takes some hundred megabytes.
_EXCLUSIVE = {"socket_port", "modbus_port", "modbus_device"}


class Pool:
    def __init__(self, folder: Path) -> None:
        """`folder` is for recordings."""
        self._folder = folder
        self._idle: dict[str, Cell] = {}

    @contextlib.contextmanager
    def lend(self, arguments: Mapping[str, Any]) -> Iterator[Cell]:
        key = repr((os.getcwd(), sorted(arguments.items())))
        cell = self._reused(key) or self._started(arguments)
        try:
            yield cell
        finally:
            with contextlib.suppress(BridgeError):  # The next test finds out that it is dead.
                _set_state(cell, RunState.STOPPED)
            self._idle[key] = cell
            while len(self._idle) > _KEPT:
                self._idle.pop(next(iter(self._idle))).close()

    def post_mortem(self, cell: Cell, test: str) -> str:
        """What to show for a test that failed."""
        return summary(cell)

    def close(self) -> None:
        while self._idle:
            self._idle.popitem()[1].close()

    def _reused(self, key: str) -> Cell | None:
        """None if there is none, or if it has died or been closed."""
        if cell := self._idle.pop(key, None):
            try:
                cell.gripper._restore_settings()
                cell.reset()
                _set_state(cell, RunState.PLAYING)
                return cell
            except BridgeError:
                cell.close()
        return None

    def _started(self, arguments: Mapping[str, Any]) -> Cell:
        if _EXCLUSIVE & arguments.keys():  # An idle cell may hold the same port.
            self.close()
        return Cell(**arguments)


def _set_state(cell: Cell, state: RunState) -> None:
    """Only for a cell that runs by itself."""
    driver = cell._driver
    if not driver.lockstep and driver.session.state is not state:
        driver.call(SetState(driver.new_id(), state))
