"""Newton with its MuJoCo solver: its USD layer, and its standalone engine."""

from robotiq_sim_bridge.backends.backend import Backend
from robotiq_sim_bridge.backends.newton.storage import STORAGE

BACKEND = Backend(
    name="newton", title="Newton", linkage="compliant", prefix="mjc:", storage=STORAGE, exports_mjcf=True
)
