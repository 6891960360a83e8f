"""Where each language's words are among the assets."""

from pathlib import Path

from spacy_kernel_wsd.dictionaries.formats import Senses, read_dictionaries
from spacy_kernel_wsd.model.catalogue import LANGUAGES

CODES = dict(
    zip([*LANGUAGES, "el", "zh"], "spa cat ita fra deu por nld pol ell cmn".split(), strict=True)
)


def word_lists(assets: Path, lang: str) -> Senses:
    """The language's wordnets, then its list from Wiktionary, which every ready language has."""
    wordnets = sorted(assets.glob(f"omw/*/wn-data-{CODES[lang]}.tab"))
    wiktionary = [assets / f"omw/wikt/wn-wikt-{CODES[lang]}.tab"] if lang in LANGUAGES else []
    return read_dictionaries([*wordnets, *wiktionary], lang)
