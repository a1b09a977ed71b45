"""NVIDIA's PhysX: its USD layer, and its standalone engine."""

from robotiq_sim_bridge.backends.backend import Backend

BACKEND = Backend(name="physx", title="PhysX", linkage="parallel")
