"""Readers of the data on which the shipped models are trained and judged."""
