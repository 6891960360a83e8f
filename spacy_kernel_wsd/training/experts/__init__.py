"""Learners of word experts."""
