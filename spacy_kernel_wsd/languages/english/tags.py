"""The Penn tags that English pipelines give, and the parts of speech that tags stand for."""

import numpy as np
from spacy.strings import get_string_id

from ...contexts.language import COMMON_NOUN, CONTENT, NAME, PARTICIPLE, PARTICLE, PREPOSITION
from ...inventory.pos import ANY, PARTS_OF_SPEECH, open_class

_NAMES = """$ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS
NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX ``"""
PENN_NAMES = sorted(_NAMES.split(), key=get_string_id)
PENN = np.array([get_string_id(name) for name in PENN_NAMES], np.uint64)
"""spaCy's ids of the tags, sorted. A tag's code is its position here; -1 is no Penn tag."""


def penn_mask(names: str) -> np.ndarray:
    """For each tag code, whether it is one of the named tags."""
    return np.array([name in names.split() for name in [*PENN_NAMES, ""]])


def penn_codes(names: str) -> np.ndarray:
    return np.array([PENN_NAMES.index(name) for name in names.split()])


NAME_TAGS = penn_mask("NNP NNPS")
PENN_CLASSES = np.array([PARTS_OF_SPEECH.index(open_class(name)) for name in [*PENN_NAMES, ""]])
PENN_ROLES = (
    CONTENT * ((PENN_CLASSES != ANY) & ~NAME_TAGS)
    | COMMON_NOUN * penn_mask("NN NNS")
    | PARTICIPLE * penn_mask("VBG VBN")
    | PARTICLE * penn_mask("RP RB IN")
    | PREPOSITION * penn_mask("IN")
    | NAME * NAME_TAGS
).astype(np.uint8)
