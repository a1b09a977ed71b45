"""A ROS domain that nothing else on this machine uses. It imports no ROS."""

from __future__ import annotations

import contextlib
import os
import random
import socket
from collections.abc import Iterator, Mapping

from robotiq_sim_bridge.errors import BridgeError

_DOMAINS = range(20, 102)  # Above 101, a domain's ports are among those that Linux hands out at random.
_FIRST_PORT, _PORTS_EACH = 7400, 250


@contextlib.contextmanager
def own_domain() -> Iterator[int]:
    """Holds a domain ID for the length of the block, against every other caller on this machine."""
    # In random order, as DDS remembers the last users of a domain for a while.
    for domain in random.SystemRandom().sample(_DOMAINS, len(_DOMAINS)):
        with socket.socket(socket.AF_UNIX) as lock:
            try:
                # The kernel frees this name when its holder dies.
                lock.bind(f"\0robotiq_sim_bridge domain {domain}")
            except OSError:
                continue
            if str(domain) != os.environ.get("ROS_DOMAIN_ID") and not _has_participants(domain):
                yield domain
                return
    raise BridgeError(f"Every ROS domain from {_DOMAINS[0]} to {_DOMAINS[-1]} is in use. Close some cells.")


def on_loopback(environment: Mapping[str, str], domain: int) -> dict[str, str]:
    """The same variables, for a process that is to be on this domain and to reach no other machine."""
    kept = {
        name: value
        for name, value in environment.items()
        if name not in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER")
    }
    if environment.get("ROS_DISTRO") == "humble":
        kept["ROS_LOCALHOST_ONLY"] = "1"
    return {**kept, "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_DOMAIN_ID": str(domain)}


def _has_participants(domain: int) -> bool:
    """A user's own nodes take no lock, but the first of them holds the domain's first unicast port."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.bind(("127.0.0.1", _FIRST_PORT + _PORTS_EACH * domain + 10))
        except OSError:
            return True
    return False
