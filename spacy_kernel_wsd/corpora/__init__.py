"""Foreign files to labelled texts and Docs. All knowledge of input formats stays here."""
