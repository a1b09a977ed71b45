"""The objects round the robot, and the reader of scene files."""
