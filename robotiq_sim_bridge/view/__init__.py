"""The browser view: an ordinary ROS client of the bridge, drawn by viser."""
