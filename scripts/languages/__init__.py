"""The models of the `languages/` distribution."""
