"""Measurements on a running simulation. The conformance tests and `check` both make these."""
