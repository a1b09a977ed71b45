"""Reads the files that users write: their bytes, their YAML and its fields."""
