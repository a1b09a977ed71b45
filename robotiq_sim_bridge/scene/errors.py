"""Why an edit of the scene is refused. Front ends turn each class into a result code of their own."""

from __future__ import annotations

from robotiq_sim_bridge.errors import BridgeError


class InvalidName(BridgeError):
    """The name can't be that of a TF frame, or is one of the robot's."""


class NameTaken(BridgeError):
    """Another object has the name."""


class InvalidPose(BridgeError):
    """The object would be out of range, or inside the table, the robot or another object."""


class UnknownObject(BridgeError):
    """No object has the name."""
