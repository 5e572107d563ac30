"""The training loop: batches, steps, early stopping, and checkpoints that resume exactly."""

import logging
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, PartialState
from accelerate.utils import broadcast_object_list
from rich.progress import Progress

from vetner.errors import VetnerError
from vetner.files import atomic
from vetner.training.augmentation import Augmenter
from vetner.training.examples import Example
from vetner.training.objective import Objective

log = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 300
WARMUP = 0.1  # of a linear schedule


@dataclass
class History:
    step: int = 0
    loss: float = 0  # summed over the epoch so far
    dev_f1: list[float] = field(default_factory=list)
    seconds: float = 0  # spent in steps

    @property
    def best_epoch(self) -> int:
        """Counted from 1. Of equals, the latest, so that a model that has found nothing yet goes on."""
        return max(range(len(self.dev_f1)), key=lambda epoch: (self.dev_f1[epoch], epoch), default=-1) + 1


def shuffled_batches(examples: Sequence[Example], size: int, rng: np.random.Generator) -> list[list[Example]]:
    """Batches of like length in random order. Noise on the lengths varies their members from epoch to epoch."""
    order = np.argsort([len(example.text) for example in examples] * rng.uniform(0.92, 1.08, len(examples)))
    starts = rng.permutation(range(0, len(order), size))
    return [[examples[index] for index in order[start : start + size]] for start in starts]


class Trainer:
    """All randomness comes from the seed and the step's number, so a checkpoint needs no generator's state."""

    def __init__(
        self, objective: Objective, examples: Sequence[Example], augment: Augmenter, accelerator: Accelerator
    ) -> None:
        self.settings = objective.config.training
        self.tagger = objective.tagger
        self.examples = examples
        self.augment = augment
        self.accelerator = accelerator
        self.objective = accelerator.prepare_model(objective)
        self.history = History()
        self.batch_size = min(self.settings.batch_size, math.ceil(len(examples) / self.settings.min_batches))
        self.steps_per_epoch = math.ceil(len(examples) / self.batch_size / accelerator.num_processes)

        named = list(self.tagger.named_parameters())
        rates = {True: self.settings.bert_learning_rate, False: self.settings.learning_rate}
        groups = [
            {"params": [value for name, value in named if name.startswith("bert.") == in_bert], "peak": rate}
            for in_bert, rate in rates.items()
        ]
        self.optimizer = torch.optim.AdamW(groups, weight_decay=self.settings.weight_decay, fused=True)
        self.weights = self.tagger.state_dict()  # the live tensors
        self.average = _copy(self.weights) if self.settings.average else {}
        self.best: dict[str, torch.Tensor] = {}

    def fit(self, dev_f1: Callable[[], float], checkpoint: Path, progress: Progress, spacing: float = 0) -> History:
        """Train, from `checkpoint` if it is there, and leave the tagger with the weights that did best on dev.

        An epoch ends with a checkpoint, unless the last is less than `spacing` seconds old.
        """
        self._restore(checkpoint)
        history, settings = self.history, self.settings
        task = progress.add_task("Training", total=settings.epochs * self.steps_per_epoch, completed=history.step)
        saved = time.monotonic()
        while (epoch := len(history.dev_f1)) < min(settings.epochs, history.best_epoch + settings.patience):
            progress.update(task, description=f"Epoch {epoch + 1} of at most {settings.epochs}")
            started = time.monotonic()
            for batch in self.batches(epoch)[history.step - epoch * self.steps_per_epoch :]:
                self.step(batch)
                progress.advance(task)
                if time.monotonic() - saved > CHECKPOINT_SECONDS:
                    self._save(checkpoint)
                    saved = time.monotonic()
            self._judge(dev_f1)
            loss, history.loss = history.loss / self.steps_per_epoch, 0
            if time.monotonic() - saved >= spacing:
                self._save(checkpoint)
                saved = time.monotonic()
            seconds = time.monotonic() - started
            log.info("Epoch %d: loss %.3f, dev F1 %.2f, %.0f s", epoch + 1, loss, 100 * history.dev_f1[-1], seconds)
        self.tagger.load_state_dict(self.best)
        return history

    def batches(self, epoch: int) -> list[list[Example]]:
        """This process's share. All take as many steps, so the last may go round to the first batches."""
        rng = random.Random(f"{self.settings.seed} {epoch}")
        examples = [self.augment(example, rng) for example in self.examples]
        batches = shuffled_batches(examples, self.batch_size, np.random.default_rng([self.settings.seed, epoch]))
        processes, rank = self.accelerator.num_processes, self.accelerator.process_index
        return [batches[(step * processes + rank) % len(batches)] for step in range(self.steps_per_epoch)]

    def step(self, batch: Sequence[Example]) -> None:
        settings, step, started = self.settings, self.history.step, time.perf_counter()
        torch.manual_seed(hash((settings.seed, step, self.accelerator.process_index)))
        done = (step + 0.5) / (settings.epochs * self.steps_per_epoch)
        factor = min(done / WARMUP, (1 - done) / (1 - WARMUP)) if settings.schedule == "linear" else 1
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * factor

        self.objective.train()
        loss = self.objective(*batch)
        self.accelerator.backward(loss)
        if not torch.nn.utils.clip_grad_norm_(self.tagger.parameters(), settings.clip, foreach=True).isfinite():
            raise VetnerError("Training has diverged. Lower training.learning_rate, and start again with --overwrite.")
        self.optimizer.step()
        self.optimizer.zero_grad()
        if names := [name for name, mean in self.average.items() if mean.is_floating_point()]:
            share = 1 - min(settings.average, step / (step + 9))  # the random start is soon forgotten
            torch._foreach_lerp_([self.average[n] for n in names], [self.weights[n] for n in names], share)
        self.history.step += 1
        self.history.loss += loss.item()
        self.history.seconds += time.perf_counter() - started

    def _judge(self, dev_f1: Callable[[], float]) -> None:
        """Score the averaged weights, or the live ones if there is no average, and keep them if they are the best."""
        live = _copy(self.weights)
        self.tagger.load_state_dict(self.average or live)
        self.history.dev_f1.append(from_main(dev_f1))
        if self.history.best_epoch == len(self.history.dev_f1):
            self.best = _copy(self.average) or live
        self.tagger.load_state_dict(live)

    def _save(self, checkpoint: Path) -> None:
        if self.accelerator.is_main_process:
            state = {"weights": self.weights, "average": self.average, "best": self.best}
            with atomic(checkpoint) as scratch, scratch.open("wb") as file:
                torch.save(state | {"optimizer": self.optimizer.state_dict(), "history": asdict(self.history)}, file)

    def _restore(self, checkpoint: Path) -> None:
        state = from_main(lambda: checkpoint.exists() and torch.load(checkpoint, "cpu", weights_only=True))
        if state:
            self.tagger.load_state_dict(state["weights"])
            self.optimizer.load_state_dict(state["optimizer"])
            self.average = {name: mean.to(self.accelerator.device) for name, mean in state["average"].items()}
            self.best, self.history = state["best"], History(**state["history"])
            log.info("Resuming after step %d, with %d epochs done.", self.history.step, len(self.history.dev_f1))


def from_main(compute: Callable[[], Any]) -> Any:
    """Compute in the first process and send the result to the others, which need not share its disk."""
    return broadcast_object_list([compute() if PartialState().is_main_process else None])[0]


def _copy(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {name: value.clone() for name, value in weights.items()}
