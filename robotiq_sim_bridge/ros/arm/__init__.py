"""The arm as Universal Robots' driver serves it."""
