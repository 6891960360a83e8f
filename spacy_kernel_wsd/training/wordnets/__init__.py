"""A tagger for any wordnet that is linked to WordNet 3.0, from what is known of English."""
