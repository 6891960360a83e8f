"""Users' files as text, tables and streams of documents, whatever they hold."""
