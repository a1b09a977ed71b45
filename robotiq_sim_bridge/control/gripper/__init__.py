"""The gripper's controller."""
