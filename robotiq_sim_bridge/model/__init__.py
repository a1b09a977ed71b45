"""Figures and kinematics of the robot, and the scene around it. No engine, no ROS."""
