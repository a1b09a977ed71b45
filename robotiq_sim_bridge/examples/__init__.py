"""ROS 2 clients of the bridge, each one file that can be copied out."""
