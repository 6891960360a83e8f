"""The files of spacy-kernel-wsd's `en_contextual` model."""
