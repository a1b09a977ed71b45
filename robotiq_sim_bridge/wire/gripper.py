"""The gripper's registers, as the protocols read and write them."""

from __future__ import annotations

from robotiq_sim_bridge.control.gripper.goal import GripperStatus, WriteRegisters
from robotiq_sim_bridge.session.session import Session


class RemoteGripper:
    """Every method may be called from any thread."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def time(self) -> float:
        return self._session.view.snapshot.time

    def read(self) -> GripperStatus:
        """From the latest sample, so polling costs the simulation nothing."""
        return self._session.view.snapshot.gripper

    def write(self, values: dict[str, int]) -> None:
        """Returns once `read` shows the effect. Raises BridgeError if the simulation has ended."""
        command = self.read().command
        if command._replace(**values) != command:  # Drivers repeat their command 100 times a second.
            self._session.ask(WriteRegisters(self._session.new_id(), values)).result()
