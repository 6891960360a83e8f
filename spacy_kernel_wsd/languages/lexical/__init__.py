"""Languages other than English, from word lists: lemmas, function words and names."""
