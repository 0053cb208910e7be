"""Pass a word's uses through a transformer."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Self

from sensedrift.config.kinds.pretrained import Pretrained
from sensedrift.marked import Marked
from sensedrift.models.adapters import ADAPTER
from sensedrift.models.vectors import UseVectors, VectorsHeader, layers_folder, vectors_table
from sensedrift.naming import safe_name
from sensedrift.store.code import module_digest
from sensedrift.store.folders import Files, Folder
from sensedrift.store.keys import key_of
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.shards import Content, Shard
from sensedrift.store.store import Entry, Store
from sensedrift.study.looping import in_one_pass
from sensedrift.study.planning.given import Checkpoint, Hardware
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word

if TYPE_CHECKING:
    from sensedrift.models.transformer import Encoder


class Pass(Settings):
    loader: str  # its module
    loader_code: str
    checkpoint: Checkpoint
    adapter: UserFile | None  # unless this run trains it
    hardware: Hardware

    @classmethod
    def of(
        cls, model: Pretrained, checkpoint: Checkpoint, adapter: UserFile | None, hardware: Hardware
    ) -> Self:
        code = module_digest(f"models.{model.loader}")
        return cls(
            loader=model.loader,
            loader_code=code,
            checkpoint=checkpoint,
            adapter=adapter,
            hardware=hardware,
        )


class Embedding(Settings):
    through: Pass
    view: str
    layer_sets: list[tuple[int, ...]]
    files_are: str = "targets"

    @classmethod
    def of(cls, plan: Plan, encoder: str, shard: str) -> Self:
        (model, checkpoint), names = plan.encoder(encoder), plan.encoders[encoder]
        sets = {tuple(plan.model_of(safe_name(name), Pretrained).layer_set) for name in names}
        units = {Content.EVERY_OCCURRENCE: "blocks", Content.EXAMPLES: "examples"}
        return cls(
            through=Pass.of(model, checkpoint, plan.adapter_of(names[0]), plan.hardware),
            view=str(model.view),
            layer_sets=sorted(sets),
            files_are=units.get(Shard.named(shard).content, "targets"),
        )


@in_one_pass
def embed(store: Store, words: list[Word], given: Embedding, trained: Folder | None) -> Files:
    """Several words are under way at once, because one may have fewer batches than threads."""
    under_way, entries = deque[Future[None]](), {}
    with ThreadPoolExecutor(store.threads) as pool:
        for word in store.each(words, given.files_are):
            ids, texts = word.sample.in_view(given.view)
            content, lacking = key_of(given.through, trained, ids, texts), {}
            for layers in given.layer_sets:
                entry = store.entry(UseVectors, word.name, embed, content, layers)
                entries[f"{layers_folder(layers)}/{word.name.file}".lstrip("/")] = entry
                if not entry.path:
                    lacking[layers] = entry
            if lacking:
                encoder = store.load(loaded, store, given.through, trained)
                fill = partial(_fill, *encoder, ids, texts, lacking)
                under_way.append(pool.submit(copy_context().run, fill))  # with the watcher
            if len(under_way) > store.threads:
                under_way.popleft().result()
    for task in under_way:
        task.result()
    return {path: entry.file for path, entry in entries.items()}


def loaded(store: Store, through: Pass, trained: Folder | None) -> "tuple[Encoder, float | None]":
    """Load the encoder, with its distance between senses if it has one."""
    weights = through.adapter.path if through.adapter else None
    if trained:
        weights = trained / ADAPTER if ADAPTER in trained.files else trained.path
    load = import_module(f"sensedrift.models.{through.loader}").load
    encoder, cut = load(
        through.checkpoint.folder, weights, threads=store.threads, **dict(through.hardware)
    )
    return encoder, cut


def _fill(
    encoder: "Encoder",
    cut: float | None,
    ids: list[str],
    texts: list[Marked],
    entries: dict[tuple[int, ...], Entry[UseVectors]],
) -> None:
    by_layers, masked = encoder.vectors(texts, list(entries))
    for entry, vectors in zip(entries.values(), by_layers, strict=True):
        table = vectors_table(ids, vectors, "the model's tokenizer drops the target", masked)
        entry.fill(table, VectorsHeader(cut=cut))
