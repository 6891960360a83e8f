"""The file format, and the migration of its earlier version."""
