"""The spaCy component, its attributes, and training from Python."""
