"""Starts real simulations. The engines are imported only by the tests that ask for one."""

from robotiq_sim_bridge.environments.cache import cache_dir
from robotiq_sim_bridge.model.options import BACKENDS, SimulationOptions

EVERY_ROBOT = [(backend, linkage) for backend in BACKENDS for linkage in ("compliant", "parallel")]


def open_trial(**options):
    from robotiq_sim_bridge.experiments.trial import Trial
    from robotiq_sim_bridge.worker.simulation import Simulation

    return Trial(Simulation(SimulationOptions(cache=str(cache_dir()), **options), ()))
