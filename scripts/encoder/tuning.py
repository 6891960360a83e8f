"""Fine-tuning a BERT encoder, so that a target's vector lies near its sense's.

The head has the shared component's form and is thrown away: the engine trains its own on the
quantised encoder.
"""

import logging
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import BertModel

from scripts.encoder.lessons import Lessons
from spacy_kernel_wsd.inventory.table import Inventory
from spacy_kernel_wsd.model.batch import candidates
from spacy_kernel_wsd.outputs import whole
from spacy_kernel_wsd.training.components.sense_parts import hierarchy_parts

logger = logging.getLogger(__name__)

_FROZEN_LAYERS = 3
_BATCHES_A_STEP = 2
_WARM_UP_STEPS = 80
_DECAY_STEPS = 1100
_CHECKPOINT_STEPS = 100
_REPORT_STEPS = 400
_ENCODER_RATE, _HEAD_RATE, _RELATIVES_RATE = 1.5e-4, 5e-4, 0.04
_SCORE_SCALE = 1 / 32
_PRIOR_WEIGHT = 0.3


class Head(nn.Module):
    """A sense is a projection of its gloss, plus vectors for its synset and those above it."""

    def __init__(self, inventory: Inventory, glosses: np.ndarray, counts: np.ndarray) -> None:
        """`glosses` has a standardised row for each synset, and `counts` one for each sense."""
        super().__init__()
        self.inventory, self.counts, self.glosses = inventory, counts, torch.from_numpy(glosses)
        self.relatives = hierarchy_parts(inventory, np.arange(len(glosses)))
        width = glosses.shape[1]
        self.standardise = nn.Sequential(nn.BatchNorm1d(width, affine=False), nn.Dropout(0.15))
        # From the identity, the head matches contexts with glosses before it has learned anything.
        self.sides = nn.Parameter(torch.eye(width).repeat(2, 1, 1))
        zeros = torch.zeros(self.relatives.shape[1], width)
        self.vectors = nn.EmbeddingBag.from_pretrained(zeros, False, mode="sum", sparse=True)

    def forward(self, states: torch.Tensor, gold: np.ndarray) -> torch.Tensor:
        """The scores of each target's candidates, padded with -inf."""
        words = self.inventory.sense_words[gold]
        targets, senses = candidates(self.inventory, words)
        synsets, columns = np.unique(self.inventory.synsets[senses], return_inverse=True)
        bags = self.relatives[synsets]
        rows, starts = (torch.from_numpy(x).long() for x in (bags.indices, bags.indptr[:-1]))
        vectors = self.vectors(rows, starts, torch.from_numpy(bags.data))
        vectors = vectors + self.glosses[synsets] @ self.sides[0]
        contexts = self.standardise(states) @ self.sides[1]
        others = self.counts[senses] - (self.training & (senses == gold[targets]))
        prior = torch.from_numpy(_PRIOR_WEIGHT * np.log1p(others)).float()
        table = torch.full((len(gold), int(self.inventory.polysemy[words].max())), -torch.inf)
        places = targets, senses - self.inventory.word_starts[words][targets]
        table[places] = (contexts[targets] * vectors[columns]).sum(1) * _SCORE_SCALE + prior
        return table


class Tuner:
    def __init__(self, encoder: BertModel, head: Head) -> None:
        self.encoder, self.head = encoder.eval(), head
        self.layers = encoder.encoder.layer[_FROZEN_LAYERS:]
        groups = [
            {"params": self.layers.parameters(), "lr": _ENCODER_RATE},
            {"params": [head.sides], "lr": _HEAD_RATE},
        ]
        self.adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        self.adagrad = torch.optim.Adagrad(
            head.vectors.parameters(), _RELATIVES_RATE, initial_accumulator_value=_SCORE_SCALE**2
        )
        self._frozen_states: dict[tuple[Lessons, int], torch.Tensor] = {}

    def tune(self, lessons: Lessons, held_out: Lessons, steps: int, checkpoint: Path) -> None:
        """Train until `steps` are done, going on from the checkpoint if there is one."""
        parts = {"layers": self.layers, "head": self.head, "adam": self.adam, "ada": self.adagrad}
        done = 0
        if checkpoint.exists():
            saved = torch.load(checkpoint, weights_only=True)
            done = saved["step"]
            for name, part in parts.items():
                part.load_state_dict(saved[name])
        stream = islice(lessons.shuffled_batches(), done * _BATCHES_A_STEP, None)
        losses = []
        for step in range(done + 1, steps + 1):
            torch.manual_seed(step)
            pace = min(1, step / _WARM_UP_STEPS, (steps + 1 - step) / _DECAY_STEPS)
            self.adam.param_groups[0]["lr"] = _ENCODER_RATE * pace
            self.adam.param_groups[1]["lr"] = _HEAD_RATE * pace
            losses.append(self._learn(lessons, list(islice(stream, _BATCHES_A_STEP))))
            if step % _CHECKPOINT_STEPS == 0 or step == steps:
                states = {name: part.state_dict() for name, part in parts.items()}
                with whole(checkpoint) as draft:
                    torch.save({"step": step, **states}, draft)
                logger.info("Step %d of %d: loss %.3f", step, steps, np.mean(losses))
                losses.clear()
            if step % _REPORT_STEPS == 0 or step == steps:
                logger.info("Held-out ambiguous words: %.2f%% right", 100 * self.accuracy(held_out))

    @torch.no_grad()
    def accuracy(self, lessons: Lessons) -> float:
        self.head.eval()
        batches = lessons.batches(np.unique(lessons.targets.owners))
        _, scores, gold = self._score(lessons, batches)
        return float((scores.argmax(1) == gold).float().mean())

    def _learn(self, lessons: Lessons, batches: Sequence[np.ndarray]) -> float:
        self.head.train()
        targets, scores, gold = self._score(lessons, batches)
        weights = torch.from_numpy(lessons.weights(targets)).float()
        loss = nn.functional.cross_entropy(scores, gold, reduction="none") @ weights
        loss.backward()
        for optimiser in self.adam, self.adagrad:
            optimiser.step()
            optimiser.zero_grad()
        return loss.item() / weights.sum().item()

    def _score(
        self, lessons: Lessons, batches: Sequence[np.ndarray]
    ) -> tuple[np.ndarray, torch.Tensor, torch.Tensor]:
        """The windows' targets, their candidates' scores, and the right candidates."""
        pieces = []
        for batch in batches:
            states = self._frozen(lessons, batch)
            for layer in self.layers:
                states = layer(states)
            pieces.append(states[lessons.places.gather(batch)])
        owners = lessons.targets.gather(np.concatenate(batches))[1]
        targets, rows, sizes = np.unique(owners, return_inverse=True, return_counts=True)
        sums = torch.zeros(len(targets), self.encoder.config.hidden_size)
        sums = sums.index_add(0, torch.from_numpy(rows), torch.cat(pieces))
        senses, inventory = lessons.senses[targets], self.head.inventory
        gold = senses - inventory.word_starts[inventory.sense_words[senses]]
        scores = self.head(sums / torch.from_numpy(sizes)[:, None], senses)
        return targets, scores, torch.from_numpy(gold)

    @torch.no_grad()
    def _frozen(self, lessons: Lessons, batch: np.ndarray) -> torch.Tensor:
        """The output of the frozen layers, which is worked out once for each window."""
        cache = self._frozen_states
        if new := [window for window in batch.tolist() if (lessons, window) not in cache]:
            ids = np.stack([lessons.windows.read_by(window) for window in new])
            states = self.encoder.embeddings(torch.from_numpy(ids))
            for layer in self.encoder.encoder.layer[:_FROZEN_LAYERS]:
                states = layer(states)
            cache.update(zip([(lessons, window) for window in new], states.half(), strict=True))
        return torch.stack([cache[lessons, window] for window in batch.tolist()]).float()
