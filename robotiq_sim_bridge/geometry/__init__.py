"""Poses, shapes, overlap and splines."""
