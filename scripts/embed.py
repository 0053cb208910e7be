"""Pass a shard's uses through a transformer."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sensedrift.corpora.records import Marked
from sensedrift.models.adapters import read_card
from sensedrift.models.vectors import vectors_table
from sensedrift.storage import read_label
from sensedrift.uses.tables import read_uses
from sensedrift.workflow.cache import folder_key
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files

if TYPE_CHECKING:
    from sensedrift.models.transformer import Encoder


def load(job: Job, trained: list[Path]) -> tuple["Encoder", float | None]:
    """The encoder, and its distance between senses if it has one. Slow, so only at a miss."""
    from sensedrift.models.marker_encoder import CUT, MarkerEncoder
    from sensedrift.models.sense_encoder import SenseEncoder
    from sensedrift.models.transformer import Encoder

    folder, precision = job.options["folder"], job.settings["precision"]
    hardware = {"device": job.options["device"], "precision": precision, "threads": job.threads}
    match job.settings["kind"]:
        case "sense_tuned":
            adapter = trained[0] / "adapter.safetensors" if trained else Path(*job.options["files"])
            card = read_card(adapter)
            return SenseEncoder(folder, adapter, base_digest=card.base_digest, **hardware), card.cut
        case "marker":
            return MarkerEncoder(folder, **hardware), CUT
    return Encoder([*trained, folder][0], **hardware), None


def main(job: Job, out: Path, uses: Path, trained: list[Path]) -> None:
    @cache
    def encoder() -> tuple["Encoder", float | None]:
        loaded = load(job, trained)
        job.check_files()
        return loaded

    def fill(
        model: "Encoder", cut: float | None, ids: list[str], texts: list[Marked], misses: dict
    ) -> None:
        found, why = model.embed(texts, list(misses)), "the model's tokenizer drops the target"
        masked = found.pop() if model.masks else None
        for miss, vectors in zip(misses.values(), found, strict=True):
            miss.fill(vectors_table(ids, vectors, why, masked), cut=cut)

    # Several targets are under way at once, because one may have fewer batches than threads.
    under_way, keys = deque[Future[None]](), list(map(folder_key, trained))
    with ThreadPoolExecutor(job.threads) as pool:
        for file in job.each(target_files(uses)):
            found, label = read_uses(file), read_label(file)
            ids, texts = [u.id for u in found], [u.view(job.settings["view"]) for u in found]
            misses = {
                tuple(layers): miss
                for folder, layers in job.options["layer_sets"].items()
                if (miss := job.miss(out / folder / file.name, label, keys, layers, ids, texts))
            }
            if misses:
                under_way.append(pool.submit(fill, *encoder(), ids, texts, misses))
            if len(under_way) > job.threads:
                under_way.popleft().result()
    for task in under_way:
        task.result()


if __name__ == "__main__":
    run(main)
