"""The training loop and its checkpoints."""

import hashlib
import logging
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import torch

from scripts.encoder.dictionary import Dictionary
from scripts.encoder.figures import Exam, exams
from scripts.encoder.loss import loss
from scripts.encoder.material import Material
from scripts.encoder.network import CONTEXT, DEFINITION, WIDTH, Network, Offsets
from scripts.encoder.pieces import pack
from scripts.encoder.syllabus import PRIOR_WEIGHT, Step, Syllabus
from spacy_kernel_wsd.errors import ConfigError
from spacy_kernel_wsd.outputs import whole
from spacy_kernel_wsd.resources.two_sided import ROW_PIECES

logger = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 300
_LOG_STEPS = 50
_WARM_UP, _DECAY = 0.02, 0.8
_HEAD_FACTOR = 4
_OFFSETS_RATE, _OFFSETS_DAMPING = 0.002, 5e-5
# Sums of losses are divided by about the number of labels in a step.
_STORED_LABELS, _DRAWN_LABELS = 300, 50


@dataclass(frozen=True)
class Plan:
    pretrained: str
    layers: int
    steps: int
    rate: float
    refreshes: tuple[float, ...]
    """The shares of the run at which the stored definitions are read afresh. Until the first,
    only the definitions that a step reads are trained against."""
    pieces: int = 3000
    seed: int = 0
    handicap: float = 0.0
    """Taken in training from the score of a meaning that has no label. It is only ever a wrong
    answer, and would otherwise be pushed away from every context."""
    frozen: int = 0
    """How many of the lowest layers are not trained."""


class Trainer:
    def __init__(
        self, plan: Plan, material: Material, unseen: tuple[Dictionary, Exam] | None = None
    ) -> None:
        """`unseen` is a dictionary that is never trained on, and a test of it."""
        self.plan, self.material, self.unseen = plan, material, unseen
        self.network = network = Network(plan.pretrained, plan.layers)
        network.freeze(plan.frozen)
        self.offsets = Offsets(material.dictionary)
        self.syllabus = Syllabus(material, network.tokenizer, network.mask_id)
        self.stored = torch.zeros(len(material.dictionary.meanings), WIDTH, dtype=torch.half)
        self._handicaps = plan.handicap * torch.from_numpy(self.syllabus.unlabelled())
        self.done, self.seconds = 0, 0.0
        self.figures: list[dict[str, Any]] = []
        self._refreshes = {round(share * plan.steps) for share in plan.refreshes}
        head = [*network.sides.parameters(), network.log_scale, network.name, network.none]
        body = [weights for weights in network.bert.parameters() if weights.requires_grad]
        groups: list[dict[str, Any]] = [{"params": body}, {"params": head, "weight_decay": 0.0}]
        self.adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
        self.adagrad = torch.optim.Adagrad(
            self.offsets.parameters(), _OFFSETS_RATE, initial_accumulator_value=_OFFSETS_DAMPING
        )
        taught = self.syllabus.sentences, material.dictionary.meanings, material.dictionary.senses
        self._identity = {**asdict(plan), "data": hashlib.sha256(repr(taught).encode()).hexdigest()}

    def run(self, folder: Path, start: Path | None = None) -> None:
        """Write folder/model.pt, going on from the checkpoint there, or else from `start`."""
        checkpoint = folder / "checkpoint.pt"
        if checkpoint.exists():
            self._resume(checkpoint)
        elif start:
            saved = torch.load(start, weights_only=True)
            self.network.load_state_dict(saved["network"])
            self.offsets.adopt(saved["names"], saved["offsets"]["vectors.weight"])
        else:
            self._centre()
        saved_at, losses = time.monotonic(), []
        while self.done < self.plan.steps:
            began = time.process_time()
            if self.done in self._refreshes:
                self._refresh(folder)
            losses.append(self.learn())
            self.seconds += time.process_time() - began
            if self.done % _LOG_STEPS == 0:
                message = "Step %d of %d, %d s of processor: losses %.3f read, %.3f stored"
                logger.info(message, self.done, self.plan.steps, self.seconds, *np.mean(losses, 0))
                losses.clear()
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS or self.done == self.plan.steps:
                self._save(checkpoint)
                saved_at = time.monotonic()
        self._refresh(folder)
        with whole(folder / "model.pt") as draft:
            torch.save(self._model(), draft)

    def learn(self) -> tuple[float, float]:
        """One step. Its losses are against the definitions that it read, and the stored ones."""
        plan, network = self.plan, self.network.train()
        words_only = self.done < min(self._refreshes)
        step = self.syllabus.step((plan.seed, self.done), plan.pieces, words_only)
        torch.manual_seed(self.done)
        contexts, definitions = self._read(step)
        contexts = network.project(contexts, CONTEXT) * network.scale
        definitions = network.project(definitions, DEFINITION)
        nones = (network.none * network.scale).expand(len(contexts), 2)

        drawn = list(step.drawn)
        others = torch.stack([torch.full((len(drawn),), -1e4), nones[drawn, 1]], 1)
        scores = contexts[drawn] @ definitions.T - self._handicaps[step.defined]
        read = loss(scores, np.array(step.defined), others, list(step.drawn.values()))
        stored = torch.zeros(())
        if not words_only:
            meanings = np.unique([meaning for each in step.questions for meaning in each.meanings])
            vectors = self.stored[meanings] + self.offsets(meanings)
            others = torch.stack([contexts @ network.name, nones[:, 0]], 1)
            scores = contexts @ vectors.T - self._handicaps[meanings]
            stored = loss(scores, meanings, others, step.questions)
        (read / _DRAWN_LABELS + stored / _STORED_LABELS).backward()

        self.done += 1
        share = self.done / (plan.steps + 1)
        rate = plan.rate * min(1, share / _WARM_UP, (1 - share) / _DECAY)
        for group, factor in zip(self.adam.param_groups, (1, _HEAD_FACTOR), strict=True):
            group["lr"] = rate * factor
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, error_if_nonfinite=True)
        with torch.sparse.check_sparse_tensor_invariants(False):
            for optimiser in self.adam, self.adagrad:
                optimiser.step()
                optimiser.zero_grad()
        return read.item() / len(drawn), stored.item() / sum(x.weight for x in step.questions)

    def _read(self, step: Step) -> tuple[torch.Tensor, torch.Tensor]:
        words = self.network.words(pack(step.sentences + step.definitions, ROW_PIECES))
        return words[: len(step.questions)], words[len(step.questions) :]

    @torch.no_grad()
    def _centre(self) -> None:
        step = self.syllabus.step((self.plan.seed,), 2 * self.plan.pieces, words_only=True)
        for side, words in zip((CONTEXT, DEFINITION), self._read(step), strict=True):
            self.network.centre(words, side)

    @torch.no_grad()
    def _refresh(self, folder: Path) -> None:
        """Read the stored definitions afresh, and write the development figures."""
        network, dictionary, counts = self.network, self.material.dictionary, self.material.counts
        dev = exams(self.material)
        taught = self.syllabus.meanings() if self.done < self.plan.steps else set()
        rows = sorted(taught.union(*(exam.meanings() for exam in dev.values())))
        texts = [dictionary.meanings[row].text() for row in rows]
        self.stored[rows] = network.vectors(texts, DEFINITION).half()
        bare = self.stored.float().numpy()
        learnt = bare + self.offsets(np.arange(len(bare))).numpy()
        figures: dict[str, Any] = {"step": self.done, "seconds": round(self.seconds)}
        for name, exam in dev.items():
            contexts = (network.vectors(exam.texts, CONTEXT) * network.scale).numpy()
            figures[name] = {
                "definitions": exam.accuracy(contexts, bare, counts, 0),
                "with offsets": exam.accuracy(contexts, learnt, counts, 0),
                "with prior": exam.accuracy(contexts, learnt, counts, PRIOR_WEIGHT),
                "targets": len(exam.gold),
            }
        if self.unseen:
            other, exam = self.unseen
            bare = network.vectors([each.text() for each in other.meanings], DEFINITION).numpy()
            accuracy = exam.accuracy(network.vectors(exam.texts, CONTEXT).numpy(), bare, {}, 0)
            figures["unseen dictionary"] = {"definitions": accuracy, "targets": len(exam.gold)}
        self.figures.append(figures)
        logger.info("Figures: %s", figures)
        with whole(folder / "figures.jsonl") as draft:
            srsly.write_jsonl(draft, self.figures)

    def _model(self) -> dict[str, Any]:
        weights = {"network": self.network.state_dict(), "offsets": self.offsets.state_dict()}
        return {**weights, "names": list(self.offsets.rows), "plan": self._identity}

    def _save(self, checkpoint: Path) -> None:
        states = {"adam": self.adam.state_dict(), "adagrad": self.adagrad.state_dict()}
        progress = self.stored, self.done, self.seconds, self.figures
        with whole(checkpoint) as draft:
            torch.save({**self._model(), **states, "progress": progress}, draft)

    def _resume(self, checkpoint: Path) -> None:
        saved = torch.load(checkpoint, weights_only=True)
        if changed := [
            name for name, value in self._identity.items() if saved["plan"][name] != value
        ]:
            raise ConfigError(
                f"{checkpoint} is from a run with other {' and '.join(changed)}. "
                "Restore them to go on, or delete it to start afresh."
            )
        for name in "network", "offsets", "adam", "adagrad":
            getattr(self, name).load_state_dict(saved[name])
        self.stored, self.done, self.seconds, self.figures = saved["progress"]
