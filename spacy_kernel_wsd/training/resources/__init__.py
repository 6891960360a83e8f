"""Makers of the resources that kernels name."""
