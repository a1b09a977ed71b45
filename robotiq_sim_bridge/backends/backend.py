"""What the rest of the package knows of a backend. Reading it imports no engine."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from robotiq_sim_bridge.tuning.storage import Storage


@dataclass(frozen=True)
class Backend:
    name: str
    title: str
    linkage: str
    """The one that `linkage:=auto` takes."""
    prefix: str
    """Of the USD attributes that no other backend reads."""
    storage: Mapping[str, Storage]
    """The tunable attributes that it has beyond plain UsdPhysics, by name."""
    exports_mjcf: bool = False
