"""Which class speaks for which language."""

from functools import cache

from ..contexts.language import Language
from .english.language import English
from .lexical.language import Lexical


@cache
def bare_language(code: str, stem: int = 0) -> Language:
    """A language's rules, without anything that is learned or read from a dictionary."""
    return English() if code == "en" else Lexical.of(code, stem)
