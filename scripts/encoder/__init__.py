"""Training the encoder of the contextual model."""
