"""Scoring any dictionary in the space that a ready model has learnt for contexts and senses."""
