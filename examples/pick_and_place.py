"""Picks up a can, and puts it down 300 mm away."""

from robotiq_sim_bridge import Cell

with Cell(scene="empty") as cell:
    can = cell.spawn("can", shape="cylinder", size=(0.06, 0.1), mass=0.35, position=(0.45, -0.2, 0.05))
    for position in [(0.45, 0.1, 0.2), (0.45, -0.2, 0.2), (0.45, -0.2, 0.08)]:
        cell.arm.move_to(position)
    assert cell.gripper.grip(force=40).stalled
    for position in [(0.45, -0.2, 0.2), (0.45, 0.1, 0.2), (0.45, 0.1, 0.08)]:
        cell.arm.move_to(position)
    cell.gripper.open()
    assert abs(can.position[1] - 0.1) < 0.004
    print(f"The can stands at y = {can.position[1]:.3f} m.")
