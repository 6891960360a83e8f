"""Why a token got its sense, or none."""

from dataclasses import dataclass, field, replace

import numpy as np
from spacy.tokens import Token

from ..contexts.finder import Targets
from ..contexts.spellings import NUMBER, SYMBOL
from ..contexts.targets import Contexts
from ..contexts.tokens import Tokens
from ..inventory.sense import Sense
from ..model.layering import Selection, covered, find_targets
from ..model.model import Model
from ..model.view import Predictions, View
from .notes import members, refusal
from .stored import meaning, word_start

_CLUE_REACH = 25
_CLUES = 8
_PASSAGE_REACH = 300


@dataclass(frozen=True)
class Explanation:
    text: str
    sense: str | None = None
    reason: str | None = None
    """Why there is no sense."""
    candidates: list[tuple[Sense, float]] = field(default_factory=list)
    """Each sense with its probability, best first."""
    unlisted: float = 0.0
    """The probability that it has none of them."""
    margin: float = 0.0
    """The best sense's score less the second's: the log of the ratio of their probabilities."""
    shares: dict[str, float] = field(default_factory=dict)
    """Each component's and kernel's part of the margin. They add up to it."""
    words: list[tuple[str, float]] = field(default_factory=list)
    """The context words that weighed most, with how far the margin falls without each."""
    groups: dict[str, list[tuple[Sense, float]]] = field(default_factory=dict)
    """At the coarse grain, by a candidate's key: the senses that it sums, if there are several."""

    def __str__(self) -> str:
        lines = [f"{self.text}: {self.sense or f'no sense, because {self.reason}'}"]
        if self.candidates:
            width = max(len(sense.key) for sense, _ in self.candidates)
            lines += ["", "Senses"]
        for sense, probability in self.candidates:
            lines += [f"  {probability:6.1%}  {sense.key:{width}}  {meaning(sense)}".rstrip()]
            lines += [
                f"          {share:6.1%}  {each.key}  {meaning(each) * (each != sense)}".rstrip()
                for each, share in self.groups.get(sense.key, ())
            ]
        if self.unlisted:
            lines += [f"  {self.unlisted:6.1%}  none of these"]
        if self.shares:
            lines += ["", f"Margin of {self.margin:.2f} over {self.candidates[1][0].key}"]
            lines += [f"  {share:+6.2f}  {name}" for name, share in self.shares.items()]
        if self.words:
            lines += [
                "",
                "Context words",
                *(f"  {fall:+6.2f}  {word}" for word, fall in self.words),
            ]
        return "\n".join(lines)

    __repr__ = __str__


def explain(
    model: Model, token: Token, selection: Selection, view: View, min_score: float
) -> Explanation:
    tokens = model.analyser.read([token.doc])
    position = int(tokens.offsets.searchsorted(start := word_start(token)))
    if position == len(tokens) or tokens.offsets[position] != start:
        return Explanation(token.text, reason="it is white space")
    found = _expression_at(model, tokens, position, selection, view)
    if found is None:
        # The base had nothing to say of a use that an upper layer turned away.
        forced = _expression_at(model, tokens, position, selection, replace(view, abstain=False))
        found = forced if forced and forced[0].base else None
    if found is None:
        return Explanation(token.text, reason=_reason(model, tokens, position))
    layer, targets = found
    predictions = layer.predict(targets, view)
    candidates = [(layer.inventory.sense(row), p) for row, p in predictions.ranked(10**6)[0]]
    positions = np.unique(covered(targets.contexts)[1])
    text = "".join(tokens.spellings[at] + " " * int(tokens.spaces[at]) for at in positions).strip()
    reason = refusal(predictions, 0, layer.inventory, min_score)
    sense, unlisted = None if reason else candidates[0][0].key, float(predictions.unlisted[0])
    # Each candidate's pairs, in the order of `candidates`.
    heads = np.argsort(-predictions.probabilities, kind="stable")[: len(candidates)]
    groups = [members(predictions, at, layer.inventory) if view.coarse else [at] for at in heads]
    inside = {
        head.key: [
            (layer.inventory.sense(predictions.senses[at]), float(predictions.fine[at]))
            for at in group
        ]
        for (head, _), group in zip(candidates, groups, strict=True)
        if len(group) > 1
    }
    explanation = Explanation(text, sense, reason, candidates, unlisted, groups=inside)
    if len(candidates) < 2:
        return explanation
    margin = _margin(predictions.probabilities, heads[:2])
    rivals = np.array([max(group, key=lambda at: predictions.fine[at]) for group in groups[:2]])
    shares = _shares(layer, predictions, rivals)
    if max(map(len, groups[:2])) > 1:
        shares["the groups' other senses"] = margin - _margin(predictions.fine, rivals)
    return replace(
        explanation,
        margin=margin,
        shares=dict(sorted(shares.items(), key=lambda share: -abs(share[1]))),
        words=_clues(layer, token, targets, heads[:2], view),
    )


def _expression_at(
    model: Model, tokens: Tokens, position: int, selection: Selection, view: View = View()
) -> tuple[Model, Targets] | None:
    for layer, targets in find_targets(model, tokens, selection, view=view):
        owners, positions = covered(targets.contexts)
        if position in positions:
            expression = targets.expressions[owners[positions == position][0]]
            return layer, targets.take(targets.expressions == expression)
    return None


def _reason(model: Model, tokens: Tokens, position: int) -> str:
    if _expression_at(model, tokens, position, Selection()):
        return "the pos or lemmas setting leaves it out"
    reasons = (layer.finder.why_not(tokens, position) for layer in model.layers)
    return next(filter(None, reasons), "the word is not in the inventory")


def _margin(probabilities: np.ndarray, rivals: np.ndarray) -> float:
    best, second = np.log(np.maximum(probabilities[rivals], 1e-300))
    return float(best - second)


def _shares(model: Model, predictions: Predictions, rivals: np.ndarray) -> dict[str, float]:
    terms = model.terms(next(model.batches(predictions.targets.contexts)))
    # An only sense has no rival within its word.
    scored = model.inventory.polysemy[model.inventory.sense_words[predictions.senses[rivals]]] > 1
    shares = {
        ": ".join(filter(None, name)): float(term[rivals] @ (scored * np.array([1.0, -1.0])))
        for name, term in terms.items()
    }
    if len(set(predictions.readings[rivals])) > 1:
        shares["choice of word"] = _margin(predictions.fine, rivals) - sum(shares.values())
    return shares


def _clues(
    model: Model, token: Token, targets: Targets, rivals: np.ndarray, view: View
) -> list[tuple[str, float]]:
    """Blank out each nearby word in turn, in a passage short enough to score many times."""
    passage = token.doc[max(token.i - _PASSAGE_REACH, 0) : token.i + _PASSAGE_REACH]
    tokens, whole = model.analyser.read([passage.as_doc()]), targets.contexts
    shift = whole.tokens.offsets.searchsorted(passage.start_char)
    spans = whole.first - shift, whole.last - shift, np.maximum(whole.particle - shift, -1)

    def margin(tokens: Tokens) -> float:
        contexts = Contexts(tokens, whole.words, *spans)
        return _margin(
            model.predict(targets._replace(contexts=contexts), view).probabilities, rivals
        )

    contexts, full = Contexts(tokens, whole.words, *spans), margin(tokens)
    near = np.setdiff1d(contexts.window(_CLUE_REACH, False), [-1, *covered(contexts)[1]])
    falls = [
        (tokens.spellings[position], full - margin(_blanked(tokens, position)))
        for position in near[tokens.shapes[near] <= NUMBER]
    ]
    return sorted(falls, key=lambda fall: -abs(fall[1]))[:_CLUES]


def _blanked(tokens: Tokens, position: int) -> Tokens:
    blank = tokens.strings[0].add("_")
    layers = {"forms": blank, "lemmas": blank, "orths": blank, "shapes": SYMBOL}
    copies = {name: getattr(tokens, name).copy() for name in layers}
    for name, value in layers.items():
        copies[name][position] = value
    return replace(tokens, memo={}, **copies)
