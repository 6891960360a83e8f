"""The `kernel_wsd` factory. spaCy imports this for every pipeline, so it imports little."""

from collections.abc import Callable

from spacy.language import Language
from spacy.pipeline import Pipe

from .. import registry  # noqa: F401 - configs need the registries to exist


@Language.factory(
    "kernel_wsd",
    assigns=["token._.sense", "token._.sense_score", "token._.sense_candidates"],
    default_config={
        "model": "auto",
        "inventory": "wordnet",
        "grain": "fine",
        "abstain": True,
        "min_score": 0.0,
        "pos": None,
        "lemmas": None,
        "overwrite": True,
        "n_best": 0,
        "scorer": {"@scorers": "kernel_wsd.scorer.v1"},
    },
    default_score_weights={"sense_f": 1.0, "sense_p": 0.0, "sense_r": 0.0},
)
def make_kernel_wsd(
    nlp: Language,
    name: str,
    model: str | None,
    inventory: str,
    grain: str,
    abstain: bool,
    min_score: float,
    pos: list[str] | str | None,
    lemmas: list[str] | str | None,
    overwrite: bool,
    n_best: int,
    scorer: Callable | None,
) -> Pipe:
    from .component import KernelWsd, Settings

    settings = Settings.parse(min_score, pos, lemmas, overwrite, n_best, inventory, abstain, grain)
    return KernelWsd(nlp.lang or "xx", name, model, settings, scorer)
