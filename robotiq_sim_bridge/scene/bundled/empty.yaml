# Only the robot and the table.
objects: []
