"""Newton with its MuJoCo solver: its USD layer, and its standalone engine."""

from robotiq_sim_bridge.backends.backend import Backend

BACKEND = Backend(name="newton", title="Newton", linkage="compliant")
