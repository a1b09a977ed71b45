"""Turns a mesh file into convex pieces. It runs as a job, in the `mesh-tools` environment."""
