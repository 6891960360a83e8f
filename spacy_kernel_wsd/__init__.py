"""Word sense disambiguation for spaCy."""
