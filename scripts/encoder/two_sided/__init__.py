"""One encoder that reads a word in its sentence, and `word: definition`."""
