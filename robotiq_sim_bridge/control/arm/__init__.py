"""The arm's controller."""
