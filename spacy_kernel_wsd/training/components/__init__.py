"""Learners of the components that all words share."""
