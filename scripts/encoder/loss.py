"""How far a step's vectors are from its labels."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from scripts.encoder.syllabus import PRIOR_WEIGHT, Question

_WITHOUT_RIGHT = 0.15
_AMONG_ALL = 0.25
_NEVER = -1e4


def loss(
    scores: torch.Tensor, meanings: np.ndarray, others: torch.Tensor, questions: Sequence[Question]
) -> torch.Tensor:
    """The weighted sum over questions of three cross-entropies.

    They are for choosing among the word's senses, for choosing "none of these" once the right ones
    are taken away, and for choosing among all the step's meanings. `scores` has a column for each
    of `meanings`, and `others` one for a name and one for none.
    """
    column = {meaning: number for number, meaning in enumerate(meanings.tolist())}
    columns = _table([[column[meaning] for meaning in each.meanings] for each in questions], -1)
    listed = columns >= 0
    right = _table([each.right[:-2] for each in questions], 0).bool()
    right_other = torch.tensor([each.right[-2:] for each in questions])
    counts = _table([each.counts for each in questions], 0)
    noise = torch.tensor([each.noise for each in questions])

    # The prior explains what it can, which leaves the vectors to learn what the context says.
    prior = _only(counts.log1p(), listed).log_softmax(1) * PRIOR_WEIGHT
    own = scores.gather(1, columns.clamp(min=0))
    choices = torch.cat([_only(own + prior, listed), others], 1)
    gold = torch.cat([right, right_other], 1)
    choosing = torch.logaddexp(_only(choices.log_softmax(1), gold).logsumexp(1), noise.log())
    refusing = _only(choices, ~gold).log_softmax(1)[:, -1]

    certain = np.ones(scores.shape, bool)
    for row, each in enumerate(questions):
        certain[row, [column[meaning] for meaning in each.unsure if meaning in column]] = False
    finding = _only(own, right).logsumexp(1) - _only(scores, torch.from_numpy(certain)).logsumexp(1)

    has_sense = ~right_other.any(1)
    # Where labels are doubted, the sense that is left may well be the right one.
    extras = _WITHOUT_RIGHT * refusing * (noise == 0) + _AMONG_ALL * finding * (1 - 5 * noise)
    return -(choosing + extras * has_sense) @ torch.tensor([float(x.weight) for x in questions])


def _table(rows: Sequence[Sequence[int]], padding: int) -> torch.Tensor:
    return pad_sequence([torch.tensor(row, dtype=torch.long) for row in rows], True, padding)


def _only(scores: torch.Tensor, kept: torch.Tensor) -> torch.Tensor:
    return scores.masked_fill(~kept, _NEVER)
