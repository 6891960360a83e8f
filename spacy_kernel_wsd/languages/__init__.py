"""What the engine knows of each language."""
