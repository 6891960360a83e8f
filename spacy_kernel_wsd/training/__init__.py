"""Fitting. The only users of scikit-learn; never imported for tagging."""
