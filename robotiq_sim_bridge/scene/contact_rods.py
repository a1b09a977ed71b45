"""How a contact is drawn: as a rod through it, along its normal, whose length grows with its force."""

from __future__ import annotations

import math
from typing import NamedTuple

from robotiq_sim_bridge.geometry.contact import Contact
from robotiq_sim_bridge.geometry.pose import Pose, Vector

ROD_COLOUR: Vector = (0.95, 0.1, 0.55)
_DIAMETER = 0.003
_SHORTEST, _LONGEST = 0.05, 0.5  # m. The shortest still sticks out of a finger.
_METRES_A_NEWTON = 0.001


class Rod(NamedTuple):
    name: str
    label: str
    pose: Pose
    """Of its middle, in `world`, with z along it."""
    size: Vector


def contact_rod(contact: Contact) -> Rod:
    x, y, z = contact.normal
    tilt, heading = math.atan2(math.hypot(x, y), z), math.atan2(y, x)
    length = min(_SHORTEST + _METRES_A_NEWTON * contact.force, _LONGEST)
    return Rod(
        f"{contact.first} and {contact.second}",
        f"{contact.force:.4g} N",
        Pose.from_rpy(contact.position, (0.0, tilt, heading)),
        (_DIAMETER, _DIAMETER, length),
    )
