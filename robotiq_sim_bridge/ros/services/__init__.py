"""The services of simulation_interfaces."""
