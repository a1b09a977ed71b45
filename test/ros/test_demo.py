"""The `demo` verb, run as a user would."""

import ast
import json
import signal
import sys
from pathlib import Path

import pytest
import rclpy
from bridge_client import seconds
from bridge_process import LOOPBACK, START_PATIENCE, BridgeProcess
from geometry_msgs.msg import TransformStamped, WrenchStamped
from rclpy.signals import SignalHandlerOptions
from rosgraph_msgs.msg import Clock
from tf2_msgs.msg import TFMessage

from robotiq_sim_bridge import examples
from robotiq_sim_bridge.backends.registry import BACKENDS
from robotiq_sim_bridge.cli.main import main
from robotiq_sim_bridge.examples.pick_and_place import BLOCK, PICK, Cell

CLIENT = Path(examples.__file__).with_name("pick_and_place.py")


def demo(domain, *words):
    command = [sys.executable, "-m", "robotiq_sim_bridge", "demo", "runtime:=standalone", *words]
    return BridgeProcess(domain, command=command)


@pytest.mark.parametrize("backend", BACKENDS)
def test_it_drops_the_block_and_then_places_it_beside_a_running_bridge(bridge, backend, tmp_path):
    plot = tmp_path / "my plot.png"
    words = (f"backend:={backend}", "real_time_factor:=4", "--json", "--plot", str(plot))
    bridge.pause()
    with bridge.record(Clock, "/clock") as clocks, demo(bridge.domain, *words) as process:
        process.log.wait_for("each pad needs 82 N", timeout=START_PATIENCE)
        process.family()
        bridge.wait_until(lambda: process.process.poll() is not None)
        assert process.wait_for_exit() == 0, process.log.text
        assert not process.survivors()
    report = json.loads(process.log.text.splitlines()[-1])
    assert report["weak"]["measured_force"] == pytest.approx(50, rel=0.05)
    assert report["weak"]["rise"] == pytest.approx(0, abs=0.002)
    assert report["firm"]["measured_force"] == pytest.approx(200, rel=0.05)
    assert report["firm"]["rise"] == pytest.approx(0.1, abs=0.002)
    assert report["carried"] == pytest.approx(0.277, abs=0.01)  # The chord of 0.6 rad at a radius of 469 mm.
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert len({seconds(message.clock) for message in clocks[len(clocks) // 2 :]}) == 1
    assert bridge.entity("block").pose.position.z == pytest.approx(0.02, abs=0.001)


@pytest.fixture
def cell(domain, monkeypatch):
    for name, value in LOOPBACK.items():
        monkeypatch.setenv(name, value)
    rclpy.init(args=[], domain_id=domain, signal_handler_options=SignalHandlerOptions.NO)
    cell = Cell()
    yield cell
    cell.destroy_node()
    rclpy.shutdown()


def test_the_block_is_located_after_the_move_though_the_topics_lag(cell, monkeypatch):
    def deliver(topic, second):
        if topic == "force":
            wrench = WrenchStamped()
            wrench.header.stamp.sec = second
            cell.pad("left pad")(wrench)
        else:
            block = TransformStamped(child_frame_id=BLOCK)
            block.header.stamp.sec, block.transform.translation.z = second, float(second)
            cell.on_transforms(TFMessage(transforms=[block]))

    backlog = ((topic, second) for topic in ("force", "tf") for second in range(1, 5))
    monkeypatch.setattr(rclpy, "spin_once", lambda *_, **__: deliver(*next(backlog)))
    monkeypatch.setattr(cell, "send", lambda *_: None)  # The result overtakes both topics.
    deliver("tf", 0)
    cell.move(PICK, 2.0)
    assert cell.locate_block()[2] == 3


@pytest.mark.parametrize("ending", ["Ctrl-C", "SIGKILL", "the bridge dies"])
def test_it_leaves_nothing_behind(domain, tmp_path, ending):
    with demo(domain, "real_time_factor:=0.2", "--plot", str(tmp_path / "demo.png")) as process:
        process.log.wait_for("each pad needs", timeout=START_PATIENCE)
        process.family()
        if ending == "Ctrl-C":
            process.press_ctrl_c()
        elif ending == "SIGKILL":
            process.process.send_signal(signal.SIGKILL)
        else:
            process.member("session.worker").kill()
        assert process.wait_for_exit() != 0
        assert not process.survivors()
    assert "Traceback" not in process.log.text, process.log.text
    assert ("The simulation died" in process.log.text) == (ending == "the bridge dies")


INTERRUPTED_IN_A_MESSAGE = """
import runpy, signal, sys
from std_msgs.msg import Float64

build = Float64.__init__
Float64.__init__ = lambda message: signal.raise_signal(signal.SIGINT) or build(message)
runpy.run_path(sys.argv.pop(), run_name="__main__")
"""


def test_the_client_ends_quietly_at_a_ctrl_c_that_comes_while_rclpy_builds_a_message(bridge):
    command = [sys.executable, "-c", INTERRUPTED_IN_A_MESSAGE, str(CLIENT)]
    with BridgeProcess(bridge.domain, command=command) as client:
        assert client.wait_for_exit() == 130, client.log.text
    assert "Traceback" not in client.log.text


def test_a_wrong_launch_argument_is_explained(domain, tmp_path):
    with demo(domain, "backend:=phsyx", "--plot", str(tmp_path / "demo.png")) as process:
        assert process.wait_for_exit() == 1
    assert "Did you mean 'physx'" in process.log.text


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["scene:=cube"], "The demo sets scene itself"),
        (["--plot", "demo.txt"], "has to end in one of .png"),
        (["--plot", "no/such/folder/demo.png"], "Can't write to"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_starts(words, message, capsys):
    assert main(["demo", *words]) == 1
    assert message in capsys.readouterr().err


def test_the_client_imports_nothing_of_this_package():
    tree = ast.parse(CLIENT.read_text())
    imports = [ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert "import rclpy" in imports
    assert not [line for line in imports if "robotiq_sim_bridge" in line or line.startswith("from .")]
