"""Foreign dictionaries to inventories and definitions."""
