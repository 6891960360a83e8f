"""What the picture shows beside the senses: why a word has none, and what else a group holds.

They are kept on the Doc as the attributes are, but only with `n_best`.
"""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from ..inventory.groups import group_heads
from ..inventory.table import Inventory
from ..model.view import Predictions
from .stored import GROUP, WITHHELD, user_data


def refusal(
    predictions: Predictions, expression: int, inventory: Inventory, min_score: float
) -> str | None:
    """Why an expression that was found gets no sense."""
    if not predictions.declined[expression]:
        best = predictions.probabilities[predictions.best[expression]]
        reason = f"its best has probability {best:.2f}, below min_score={min_score}"
        return reason if best < min_score else None
    pairs = predictions.pairs(expression)
    hidden = predictions.fine[pairs] * inventory.added[predictions.senses[pairs]]
    hidden *= (predictions.probabilities[pairs] == 0) & ~inventory.nones[predictions.senses[pairs]]
    if hidden.max() < (unlisted := predictions.unlisted[expression]) - hidden.sum():
        return f"none of its senses fits, with probability {unlisted:.2f}"
    sense = inventory.shared_sense(predictions.senses[pairs][hidden.argmax()])
    return (
        f'it seems to mean "{sense.definition}", which WordNet 3.0 lacks. '
        f'Set inventory="modern" to get {sense.key}'
    )


def members(predictions: Predictions, head: int, inventory: Inventory) -> np.ndarray:
    """The pairs of a group's senses, given that of its head."""
    senses = predictions.senses
    rows = np.arange(senses[head], inventory.sense_rows(inventory.sense_words[senses[head]]).stop)
    return head + (group_heads(inventory, rows) == senses[head]).nonzero()[0]


def write_notes(
    docs: Sequence[Doc],
    predictions: Predictions,
    inventory: Inventory,
    min_score: float,
    coarse: bool,
) -> None:
    best = predictions.best
    contexts = predictions.targets.contexts.take(predictions.readings[best])
    tokens = contexts.tokens
    withheld = predictions.declined | (predictions.probabilities[best] < min_score)
    for at in (withheld | coarse).nonzero()[0].tolist():
        first = contexts.first[at]
        stored, start = user_data(docs[tokens.docs[first]]), int(tokens.offsets[first])
        if withheld[at]:
            reason = refusal(predictions, at, inventory, min_score)
            stored["._.", WITHHELD, start, None] = [
                int(tokens.ends[contexts.last[at]]) - start,
                reason,
            ]
        elif len(others := predictions.senses[members(predictions, best[at], inventory)[1:]]):
            stored["._.", GROUP, start, None] = [inventory.keys[row] for row in others]
