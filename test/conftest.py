"""Real simulations for the tests. The engines are imported only by the tests that ask for one."""

import pytest

from robotiq_sim_bridge.environments.cache import cache_dir
from robotiq_sim_bridge.model.options import BACKENDS, SimulationOptions

EVERY_ROBOT = [(backend, linkage) for backend in BACKENDS for linkage in ("compliant", "parallel")]


def open_trial(**options):
    from robotiq_sim_bridge.experiments.trial import Trial
    from robotiq_sim_bridge.worker.simulation import Simulation

    return Trial(Simulation(SimulationOptions(cache=str(cache_dir()), **options), ()))


@pytest.fixture(scope="module", params=EVERY_ROBOT, ids="-".join)
def trial(request):
    """One simulation for each backend and linkage, shared by a module: begin with `trial.start(...)`."""
    backend, linkage = request.param
    trial = open_trial(backend=backend, linkage=linkage)
    yield trial
    trial.simulation.close()


@pytest.fixture
def new_trial():
    """Starts simulations with the given options, and closes them after the test."""
    trials = []

    def start(**options):
        trials.append(open_trial(**options))
        return trials[-1]

    yield start
    for trial in trials:
        trial.simulation.close()
