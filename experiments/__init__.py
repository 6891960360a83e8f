"""Experiments that run on the package, and are no part of it."""
