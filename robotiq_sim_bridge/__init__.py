"""A simulated UR5e and Robotiq 2F-85 for ROS 2 that grips with the force and speed it is asked for."""
