"""Gradient descent that can be resumed, and whose result depends on no number of threads."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from sensedrift.store.files import as_metadata, replacing
from sensedrift.store.permissions import follow_umask
from sensedrift.store.store import Store

T = TypeVar("T")
Loss = Callable[[list[T]], tuple[Tensor, float]]  # A sum over texts, and the weight to divide by.

PART_PIECES = 512  # A CPU thread takes this much of a batch.
SAVE_SECONDS = 300
_WARM_UP = 0.05  # of the steps


@dataclass
class Descent:
    """AdamW, with a learning rate that rises briefly and then falls to zero."""

    model: nn.Module
    learning_rate: float
    threads: int = 1
    precision: str = "float32"
    saved: Path | None = None  # where an interrupted run left its state
    progress: Callable[[str], None] = lambda text: None

    def __post_init__(self) -> None:
        torch.set_num_threads(1)
        self._weights = {name: p for name, p in self.model.named_parameters() if p.requires_grad}
        self._device = next(iter(self._weights.values())).device
        for part in self.model.modules():
            if isinstance(part, nn.Linear) and not part.weight.requires_grad:
                part.to(getattr(torch, self.precision))  # Once, and not in each pass.
        self._optimizer = torch.optim.AdamW(self._weights.values(), fused=True)

    def run(
        self, steps: int, batch: Callable[[int], list[T]], length: Callable[[T], int], loss: Loss[T]
    ) -> None:
        weights, last_save = list(self._weights.values()), time.monotonic()

        def gradients(part: list[T]) -> tuple[Sequence[Tensor], float, float]:
            with self._autocast():
                total, weight = loss(part)
            return torch.autograd.grad(total, weights, materialize_grads=True), total.item(), weight

        with self._pool() as pool:
            for step in range(self._resume(), steps):
                if not (texts := batch(step)):
                    continue
                self._optimizer.zero_grad()
                total = weight = 0.0
                parts = self._parts(texts, length)
                for grads, part_total, part_weight in pool.map(gradients, parts):
                    for parameter, gradient in zip(weights, grads, strict=True):
                        earlier = parameter.grad
                        parameter.grad = gradient if earlier is None else earlier.add_(gradient)
                    total, weight = total + part_total, weight + part_weight
                self._step(weight, min((step + 1) / (_WARM_UP * steps), 1 - step / steps))
                self.progress(f"step {step + 1} of {steps}, loss {total / weight:.2f}")
                if self.saved and time.monotonic() - last_save >= SAVE_SECONDS:
                    self._save(self.saved, step + 1)
                    last_save = time.monotonic()

    def mean_loss(self, batch: list[T], length: Callable[[T], int], loss: Loss[T]) -> float:
        def measure(part: list[T]) -> tuple[float, float]:
            with torch.no_grad(), self._autocast():
                total, weight = loss(part)
            return total.item(), weight

        with self._pool() as pool:
            total, weight = np.sum(list(pool.map(measure, self._parts(batch, length))), axis=0)
        return float(total / weight)

    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self.threads, initializer=torch.set_num_threads, initargs=(1,))

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self._device.type, torch.bfloat16, self.precision == "bfloat16")

    def _parts(self, batch: list[T], length: Callable[[T], int]) -> list[list[T]]:
        """Texts of like length, in parts of about equal size. A GPU takes the batch whole."""
        batch = sorted(batch, key=length)
        lengths = np.array(list(map(length, batch)))
        count = max(1, round(lengths.sum() / PART_PIECES)) if self._device.type == "cpu" else 1
        numbers = ((lengths.cumsum() - lengths / 2) * count / lengths.sum()).astype(int)
        return [[batch[i] for i in np.flatnonzero(numbers == n)] for n in np.unique(numbers)]

    def _step(self, weight: float, pace: float) -> None:
        gradients = [p.grad for p in self._weights.values() if p.grad is not None]
        length = float(nn.utils.get_total_norm(gradients))
        for gradient in gradients:
            gradient /= max(weight, length)  # The mean, clipped to unit length.
        self._optimizer.param_groups[0]["lr"] = self.learning_rate * pace
        self._optimizer.step()

    def _save(self, path: Path, step: int) -> None:
        state = {"step": torch.tensor(step)}
        for name, parameter in self._weights.items():
            tensors = {"value": parameter.detach(), **self._optimizer.state[parameter]}
            state |= {f"{name}/{key}": tensor.contiguous() for key, tensor in tensors.items()}
        with replacing(path) as scratch:
            save_file(state, scratch, as_metadata())
            follow_umask(scratch)

    def _resume(self) -> int:
        """The number of steps that are done."""
        try:
            state = load_file(self.saved, str(self._device)) if self.saved else {}
        except (FileNotFoundError, SafetensorError):
            state = {}
        for name, parameter in self._weights.items() if state else ():
            parameter.detach().copy_(state[f"{name}/value"])
            keys = "step", "exp_avg", "exp_avg_sq"
            self._optimizer.state[parameter] = {key: state[f"{name}/{key}"].clone() for key in keys}
        return int(state.get("step", 0))


Descend = Callable[[nn.Module], Descent]


@contextmanager
def resumable(store: Store, saved: Path, learning_rate: float, precision: str) -> Iterator[Descend]:
    """Make descents that keep their state in `saved`. It is deleted once the work has succeeded."""
    yield lambda model: Descent(model, learning_rate, store.threads, precision, saved, store.report)
    saved.unlink(missing_ok=True)
