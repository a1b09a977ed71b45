"""NVIDIA's PhysX: its USD layer, and its standalone engine."""

from robotiq_sim_bridge.backends.backend import Backend
from robotiq_sim_bridge.backends.physx.storage import STORAGE

BACKEND = Backend(name="physx", title="PhysX", linkage="parallel", prefix="physx", storage=STORAGE)
