"""Pass a shard's uses through a transformer."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING

from sensedrift.config.kinds.pretrained import Pretrained
from sensedrift.config.kinds.registry import KINDS
from sensedrift.marked import Marked
from sensedrift.models.adapters import ADAPTER
from sensedrift.models.vectors import UseVectors, VectorsHeader, layers_folder, vectors_table
from sensedrift.naming import safe_name, spoken
from sensedrift.store.code import module_digest
from sensedrift.store.folders import Folder, Out, Shard
from sensedrift.store.keys import key_of
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Job, Miss
from sensedrift.study.planning.given import Checkpoint, Hardware
from sensedrift.study.planning.plan import Plan
from sensedrift.uses.tables import Uses

if TYPE_CHECKING:
    from sensedrift.models.transformer import Encoder


class Pass(Settings):
    kind: str
    kind_code: str
    checkpoint: Checkpoint
    adapter: UserFile | None  # unless this run trains it
    hardware: Hardware


class Given(Settings):
    through: Pass
    view: str
    files_are: str
    layer_sets: list[tuple[int, ...]]


def title(plan: Plan, encoder: str, shard: str) -> str:
    return f"Reading the uses with {', '.join(map(spoken, plan.encoders[encoder]))}"


def settings(plan: Plan, encoder: str, shard: str) -> Given:
    (model, checkpoint), names = plan.encoder(encoder), plan.encoders[encoder]
    through = Pass(
        kind=model.name_of_kind,
        kind_code=module_digest(f"models.{model.loader}"),
        checkpoint=checkpoint,
        adapter=plan.adapter_of(names[0]),
        hardware=plan.hardware,
    )
    sets = {tuple(plan.model_of(safe_name(name), Pretrained).layer_set) for name in names}
    files_are = {"all": "blocks", "labelled": "examples"}.get(shard.rstrip("0123456789"), "targets")
    return Given(
        through=through, view=str(model.view), layer_sets=sorted(sets), files_are=files_are
    )


def main(
    job: Job, given: Given, out: Out[UseVectors], uses: Shard[Uses], trained: Folder | None
) -> None:
    encoder = cache(partial(load, job, given.through, trained))
    under_way = deque[
        Future[None]
    ]()  # Several, because a target may have fewer batches than threads.
    with ThreadPoolExecutor(job.threads) as pool:
        for file in job.each(uses, given.files_are):
            ids, texts = file.in_view(given.view)
            content = key_of(given.through, trained, ids, texts)
            misses = {
                layers: miss
                for layers in given.layer_sets
                if (miss := job.miss(out.within(layers_folder(layers))[file.name], content, layers))
            }
            if misses:
                under_way.append(pool.submit(fill, *encoder(), ids, texts, misses))
            if len(under_way) > job.threads:
                under_way.popleft().result()
    for task in under_way:
        task.result()


def load(job: Job, through: Pass, trained: Folder | None) -> tuple["Encoder", float | None]:
    weights = through.adapter.path if through.adapter else None
    if trained:
        weights = trained / ADAPTER if ADAPTER in trained.checksums else trained.path
    kind = KINDS[through.kind]
    assert issubclass(kind, Pretrained)
    loaded = import_module(f"sensedrift.models.{kind.loader}").load(
        through.checkpoint.folder, weights, threads=job.threads, **dict(through.hardware)
    )
    job.check_files()
    return loaded


def fill(
    encoder: "Encoder",
    cut: float | None,
    ids: list[str],
    texts: list[Marked],
    misses: dict[tuple[int, ...], Miss[VectorsHeader]],
) -> None:
    found, masked = encoder.vectors(texts, list(misses))
    for miss, vectors in zip(misses.values(), found, strict=True):
        table = vectors_table(ids, vectors, "the model's tokenizer drops the target", masked)
        miss.fill(table, VectorsHeader(cut=cut))
