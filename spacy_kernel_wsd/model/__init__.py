"""Fitted components, prediction, and the file format."""
