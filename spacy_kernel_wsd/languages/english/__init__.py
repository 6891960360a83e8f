"""English: its tags, tagger, morphology and grammar."""
