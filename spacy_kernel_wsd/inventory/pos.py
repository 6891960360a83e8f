"""Parts of speech: spaCy's names for WordNet's four classes, and "" for any."""

from ..errors import ConfigError

PARTS_OF_SPEECH = ("NOUN", "VERB", "ADJ", "ADV", "")
NOUN, VERB, ADJ, ADV, ANY = range(len(PARTS_OF_SPEECH))

_SPELLINGS = {
    "NOUN": "noun n propn nn nns nnp nnps",
    "VERB": "verb v aux vb vbd vbg vbn vbp vbz",
    "ADJ": "adj a s j adjective jj jjr jjs",
    "ADV": "adv r adverb rb rbr rbs",
}
_BY_SPELLING = {spelling: pos for pos, names in _SPELLINGS.items() for spelling in names.split()}


def open_class(name: str) -> str:
    """The part of speech for a WordNet letter, a name, or a Penn or UD tag; "" if it has none."""
    return _BY_SPELLING.get(name.strip().lower(), "")


def parse_pos(name: str) -> str:
    """As `open_class`, for a name that a user chose."""
    pos = open_class(name)
    if name.strip() and not pos:
        raise ConfigError(f"{name!r} is not a part of speech. Use NOUN, VERB, ADJ or ADV.")
    return pos
