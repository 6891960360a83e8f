"""Keeping text from being run as a formula when a spreadsheet opens it."""

import re

# Apostrophes already in front count too, so that the escape can always be undone.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


def protect(cell: str) -> str:
    """The cell, with an apostrophe in front if a spreadsheet could take it for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unprotect(cell: str) -> str:
    """The inverse of `protect`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
