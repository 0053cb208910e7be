"""Pass a shard's uses through a transformer."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sensedrift.models.vectors import vectors_table
from sensedrift.storage import read_label
from sensedrift.uses.tables import read_uses
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files

if TYPE_CHECKING:
    from sensedrift.models.transformer import Encoder


def main(job: Job, out: Path, uses: Path) -> None:
    @cache
    def encoder() -> "Encoder":
        from sensedrift.models.transformer import Encoder  # Slow, so only at the first miss.

        device, precision = job.options["device"], job.settings["precision"]
        return Encoder(job.options["folder"], device=device, precision=precision)

    for file in job.each(target_files(uses)):
        found, label = read_uses(file), read_label(file)
        ids, texts = [use.id for use in found], [use.view(job.settings["view"]) for use in found]
        misses = {
            tuple(layers): miss
            for folder, layers in job.options["layer_sets"].items()
            if (miss := job.miss(out / folder / file.name, label, layers, ids, texts))
        }
        if misses:
            results = encoder().embed(texts, list(misses))
            for miss, vectors in zip(misses.values(), results, strict=True):
                miss.fill(vectors_table(ids, vectors, "the model's tokenizer drops the target"))


if __name__ == "__main__":
    run(main)
