"""`bridge`: a client of a bridge that the tests of one module share, reset and playing.

A module chooses how it is launched by overriding the fixture `launch_arguments`.
"""

import pytest
from bridge_client import BridgeClient
from bridge_process import BridgeProcess
from simulation_interfaces.msg import SimulationState

from robotiq_sim_bridge.ros.domain import own_domain


@pytest.fixture(scope="module")
def launch_arguments():
    return {"real_time_factor": 2}


@pytest.fixture(scope="module")
def shared_domain():
    with own_domain() as domain:
        yield domain


@pytest.fixture
def domain():
    """For a test that starts a bridge of its own."""
    with own_domain() as domain:
        yield domain


@pytest.fixture(scope="module")
def bridge_log(shared_domain, launch_arguments):
    """Launches the shared bridge."""
    with BridgeProcess(shared_domain, launch_arguments) as process:
        yield process.wait_until_ready().log
        process.press_ctrl_c()
        assert process.wait_for_exit() == 0, process.log.text
        assert "Traceback" not in process.log.text


@pytest.fixture(scope="module")
def shared_client(shared_domain, bridge_log, launch_arguments):
    names = {
        name: launch_arguments[name] for name in ("namespace", "gripper_action") if name in launch_arguments
    }
    with BridgeClient(shared_domain, bridge_log, **names) as client:
        yield client


@pytest.fixture
def bridge(shared_client):
    shared_client.set_state(SimulationState.STATE_STOPPED)
    shared_client.reset()
    shared_client.play()
    return shared_client
