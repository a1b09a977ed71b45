"""The gripper as Robotiq's driver serves it."""
