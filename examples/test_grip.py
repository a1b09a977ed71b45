import pytest


@pytest.mark.robotiq(scene="empty")
@pytest.mark.parametrize(("force", "lifted"), [(30, False), (80, True)])
def test_a_heavy_block_needs_a_firm_grip(robotiq_cell, force, lifted):
    block = robotiq_cell.spawn("block", shape="box", size=(0.04, 0.04, 0.04), mass=3, friction=0.3)
    assert robotiq_cell.gripper.grip(force=force).stalled
    robotiq_cell.arm.move_by(z=0.1)
    assert (block.position[2] > 0.1) == lifted
