"""The Python API and the pytest plugin. Import their names from `robotiq_sim_bridge`."""
