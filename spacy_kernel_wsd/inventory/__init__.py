"""Words and their senses: WordNet compiled to a table, or a user's list."""
