"""Which class speaks for which language."""

from ..contexts.language import Language
from .english.language import English
from .generic import Generic


def bare_language(code: str, stem: int = 0) -> Language:
    """A language's rules, without anything that is learned or read from a dictionary."""
    return English() if code == "en" else Generic(code, stem)
