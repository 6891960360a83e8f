"""Building the coarse groups of senses."""
