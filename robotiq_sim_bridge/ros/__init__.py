"""The ROS 2 node: it translates between ROS and the worker, and holds no physics and no control."""
