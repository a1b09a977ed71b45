"""Finds the least force that lifts a slippery 3 kg block, by bisection."""

from robotiq_sim_bridge import Cell

MASS, FRICTION = 3.0, 0.25


def holds(cell: Cell, force: float) -> bool:
    cell.reset()
    block = cell.spawn("block", shape="box", size=(0.05, 0.05, 0.05), mass=MASS, friction=FRICTION)
    height = block.position[2]
    cell.gripper.grip(force=force)
    cell.arm.move_by(z=0.05, duration=2.0)
    cell.wait(1.0)
    return block.position[2] - height > 0.048


with Cell(scene="empty") as cell:
    too_weak, enough = 20.0, 235.0
    while enough - too_weak > 1:
        force = (too_weak + enough) / 2
        if holds(cell, force):
            enough = force
        else:
            too_weak = force

print(f"It takes {enough:.0f} N. Coulomb's law says {MASS * 9.81 / (2 * FRICTION):.0f} N.")
