"""Scorers, experiments and reports."""
