"""Foreign corpora to labelled texts and Docs."""
