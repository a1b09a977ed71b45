"""Controllers: state and goal in, drive targets out, on simulated time."""
