"""Cells side by side, and what becomes of their processes."""

import gc
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from robotiq_sim_bridge import BridgeError, Cell


def descendants(pid=None):
    return set(psutil.Process(pid).children(recursive=True))


def script(cell):
    cell.reset()
    cell.gripper.grip(force=60)
    cell.arm.move_by(x=0.05, z=0.1)
    cell.wait(0.123)
    return cell.time, cell.objects["block"].position, cell.gripper.pad_forces, cell.arm.joint_positions


def test_two_cells_give_the_same_bits_and_end_alone(tmp_path):
    (tmp_path / "parameters.yaml").write_text("/**:\n  ros__parameters: {publish_rate: 37}")
    before = descendants()
    first = Cell(runtime="standalone")
    (worker,) = (each for each in descendants() - before if "session.worker" in " ".join(each.cmdline()))
    second = Cell(runtime="standalone", params_file=tmp_path / "parameters.yaml")
    with ThreadPoolExecutor() as threads:
        one, other = threads.map(script, (first, second))
    assert one == other == script(first)

    worker.kill()
    with pytest.raises(BridgeError, match="SIGKILL"):
        first.wait(1)
    first.close()
    with pytest.raises(BridgeError, match="SIGKILL"):
        first.time  # noqa: B018
    assert script(second) == one

    arm = second.arm
    del second
    arm.move_by(z=0.01)
    del arm
    gc.collect()
    assert descendants() <= before


def test_a_cell_with_ros_ends_with_an_owner_that_is_killed():
    code = "from robotiq_sim_bridge import Cell\n"
    code += "cell = Cell(ros=True, runtime='standalone'); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        assert owner.stdout.readline() == b"\n"
        family = descendants(owner.pid)
        os.kill(owner.pid, signal.SIGKILL)
    assert len(family) >= 2
    _, alive = psutil.wait_procs(family, timeout=30)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
