"""Measures the bridge on Newton, side by side with the bare engine."""
