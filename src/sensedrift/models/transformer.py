"""Use vectors from a Hugging Face encoder: the mean over some layers and the target's pieces."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError
from torch.nn.utils.rnn import pad_sequence

from sensedrift.errors import InputError, first_line
from sensedrift.marked import Marked
from sensedrift.models.hardware import choose_device
from sensedrift.models.packed import LayerSet, Rows, can_pack, packed_states
from sensedrift.models.pieces import Passage, to_passages
from sensedrift.models.vectors import Vectors
from sensedrift.progress import watcher

MAX_PIECES = 512
_THREADS = torch.get_num_threads()


class Encoder:
    """A loaded encoder. On a CPU each batch has one thread, so no sum depends on their number."""

    def __init__(
        self,
        folder: Path | str,
        *,
        device: str = "auto",
        precision: str = "float32",
        threads: int | None = None,
        loader: str = "AutoModel",
    ) -> None:
        transformers.logging.disable_progress_bar()
        transformers.logging.set_verbosity_error()
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False
            )
            model, loading = getattr(transformers, loader).from_pretrained(
                folder,
                dtype=getattr(torch, precision),
                trust_remote_code=False,
                output_loading_info=True,
            )
        except (OSError, ValueError, RuntimeError, SafetensorError) as error:
            raise InputError(f"cannot load the model in {folder}: {first_line(error)}") from None
        _refuse_misloaded(model, loading["missing_keys"], folder)
        if not self.tokenizer.is_fast:
            raise InputError(f"the tokenizer in {folder} gives no character offsets.")
        self.model = model.to(choose_device(device)).eval()
        self.width: int = model.config.hidden_size  # of a vector
        self.states: Callable[..., list[torch.Tensor]]
        self.states = packed_states if can_pack(model) else padded_states
        positions = getattr(model.config, "max_position_embeddings", -1)
        positions = positions if positions > 0 else MAX_PIECES  # XLNet has no limit, and says -1.
        reserved = getattr(getattr(model.base_model, "embeddings", None), "padding_idx", -1) + 1
        self.max_length = min(MAX_PIECES, self.tokenizer.model_max_length, positions - reserved)
        # A CPU is fastest while a batch's activations fit its cache.
        on_cpu = self.model.device.type == "cpu"
        self.batch_pieces = 1024 if on_cpu else 16_384
        self._workers = workers = (threads or _THREADS) if on_cpu else 1
        self._pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,))
        self._tokenizing = Lock()
        if not self._pool.submit(self._gives_vectors).result():
            raise InputError(
                f"the {model.config.model_type} model in {folder} gives no vectors, only NaN. "
                "Use an encoder like BERT or RoBERTa."
            )

    @torch.inference_mode()
    def _gives_vectors(self) -> bool:
        (passage,) = to_passages(self.tokenizer, [Marked("a word", 0, 6)], self.max_length)
        last = (self.model.config.num_hidden_layers,)
        states = passage.words and self.states(self.model.base_model, [passage], [last])
        return bool(states and states[0].isfinite().all())

    def passages(self, texts: list[Marked]) -> list[Passage]:
        return to_passages(self.tokenizer, texts, self.max_length)

    def vectors(
        self, texts: list[Marked], layer_sets: list[LayerSet]
    ) -> tuple[list[Vectors], Vectors | None]:
        """Each layer set's vectors, and the masked view if the model has one."""
        return self.embed(texts, layer_sets), None

    def embed(self, texts: list[Marked], layer_sets: list[LayerSet]) -> list[Vectors]:
        """Each layer set's vectors, from one pass. A target without pieces gets NaN."""
        return [rows[:, 0] for rows in self._of_targets(texts, layer_sets, 1)]

    def read(
        self, passages: list[Passage], layer_sets: list[LayerSet], fewest: int = 1
    ) -> list[Vectors]:
        """For each layer set, a row for each of the passages' `outputs`.

        The `fewest` batches let as many threads share a short read.
        """
        ends = np.cumsum([0, *(len(passage.outputs) for passage in passages)])
        results = np.empty((len(layer_sets), ends[-1], self.width), np.float32)

        @torch.inference_mode()
        def fill(indices: list[int]) -> None:
            outputs = self._outputs([passages[index] for index in indices], layer_sets)
            rows = np.concatenate([np.arange(ends[index], ends[index + 1]) for index in indices])
            results[:, rows] = [states.cpu().numpy() for states in outputs]

        # Few batches wait at a time, so that a short read from another thread gets its turn.
        batches = list(_batches(passages, self.batch_pieces, fewest))
        waiting = (self._pool.submit(fill, batch) for batch in batches)
        under_way = deque(islice(waiting, self._workers))
        for done in range(len(batches)):
            watcher().advance(done, len(batches), "batches")
            under_way.extend(islice(waiting, 1))
            under_way.popleft().result()
        return list(results)

    def _outputs(self, batch: list[Passage], layer_sets: list[LayerSet]) -> list[torch.Tensor]:
        return self.states(self.model, batch, layer_sets)

    def _of_targets(
        self, texts: list[Marked], layer_sets: list[LayerSet], outputs: int
    ) -> list[Vectors]:
        """For each layer set, an array of texts by outputs by dimensions."""
        with self._tokenizing:
            passages = self.passages(texts)
        results = np.full((len(layer_sets), len(texts), outputs, self.width), np.nan, np.float32)
        for result, rows in zip(results, self.read(passages, layer_sets), strict=True):
            has = np.array([bool(passage.words) for passage in passages], bool)
            result[has] = rows.reshape(-1, outputs, self.width)
        return list(results)


def _refuse_misloaded(
    model: transformers.PreTrainedModel, missing: Iterable[str], folder: Path | str
) -> None:
    """Refuse missing weights, which transformers draws at random, and settings that it ignores."""
    prefix = "" if model.base_model is model else f"{model.base_model_prefix}."
    if lacking := sorted(k for k in missing if k.startswith(prefix) and "pooler" not in k):
        raise InputError(
            f"the model in {folder} lacks {len(lacking)} weights, such as {lacking[0]}, which "
            "would be random. Fetch or save it again, whole."
        )
    relative = str(getattr(model.config, "position_embedding_type", "")).startswith("relative_key")
    if relative and not any("distance_embedding" in name for name, _ in model.named_parameters()):
        raise InputError(
            f"the model in {folder} has relative positions, which transformers would run as "
            "absolute ones. Use another model."
        )


def _batches(passages: list[Passage], budget: int, fewest: int = 1) -> Iterator[list[int]]:
    """Texts of like length, in batches of about equal size."""
    order = sorted((passage.length, i) for i, passage in enumerate(passages) if passage.outputs)
    total = sum(length for length, _ in order)
    goal = total / max(fewest, round(total / budget))
    batch: list[int] = []
    size = 0
    for length, index in order:
        if batch and (size >= goal or (len(batch) + 1) * length > 3 * budget):
            yield batch
            batch, size = [], 0
        batch.append(index)
        size += length
    if batch:
        yield batch


def padded_states(
    model: transformers.PreTrainedModel, batch: list[Passage], layer_sets: list[LayerSet]
) -> list[torch.Tensor]:
    """Like `packed_states`, for any encoder, through its own forward pass. It takes no riders."""
    output, places = padded_pass(model, batch)
    states = [hidden[places].float() for hidden in output.hidden_states]
    words = Rows([len(word) for passage in batch for word in passage.words], model.device)
    return [
        words.means(torch.stack([states[depth] for depth in layers]).mean(0))
        for layers in layer_sets
    ]


def padded_pass(
    model: transformers.PreTrainedModel, batch: list[Passage]
) -> tuple[Any, tuple[list[int], list[int]]]:
    """The model's output, and the places of the words' pieces in it."""
    rows = [torch.tensor(passage.ids) for passage in batch]
    ids = pad_sequence(rows, batch_first=True, padding_value=model.config.pad_token_id or 0)
    mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
    output = model(
        input_ids=ids.to(model.device),
        attention_mask=mask.to(model.device),
        output_hidden_states=True,
    )
    places = [(i, at) for i, passage in enumerate(batch) for word in passage.words for at in word]
    return output, ([i for i, _ in places], [at for _, at in places])


def load(folder: Path, adapted: Path | None, **hardware: Any) -> tuple[Encoder, None]:
    """Load a plain encoder, or its `adapted` copy. It brings no distance between senses."""
    return Encoder(adapted or folder, **hardware), None
