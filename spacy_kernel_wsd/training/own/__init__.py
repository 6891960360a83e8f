"""Training on a user's own labels and definitions."""
