"""Docs to targets to arrays, by the same code for training and tagging."""
