"""Describe the senses of a shard's targets."""

from functools import cache
from pathlib import Path
from statistics import mode
from typing import TYPE_CHECKING

from sensedrift.clustering.describing import describe_senses
from sensedrift.corpora.nltk_data import open_corpus
from sensedrift.models.adapters import read_card
from sensedrift.models.vectors import read_vectors
from sensedrift.spelling import split_pos, strip_pos
from sensedrift.storage import read_label, read_table
from sensedrift.uses.tables import read_uses
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files

if TYPE_CHECKING:
    from sensedrift.clustering.definitions import Dictionary


def main(job: Job, out: Path, uses: Path, vectors: Path, senses: Path, trained: list[Path]) -> None:
    options, clustering = job.options, job.settings["clustering"]

    setting = job.settings["periods"], job.settings["language"]

    @cache
    def dictionary() -> "Dictionary":
        from sensedrift.clustering.definitions import Dictionary  # Slow, so only at a miss.
        from sensedrift.models.transformer import Encoder

        card = read_card(trained[0] / "adapter.safetensors" if trained else Path(*options["files"]))
        wordnet = open_corpus("wordnet", Path(options["path"]))
        return Dictionary(wordnet, Encoder(options["folder"], device="cpu", threads=1), card.centre)

    for file in job.each(target_files(senses)):
        label, found = read_label(file), read_uses(uses / file.name)
        pos = options.get("pos", {}).get(label["target"]) or split_pos(label["target"])[1]
        if miss := job.miss(out / file.name, label, label["key"], found, pos):
            define = None
            if found and job.settings["dictionary"]:
                lemma = strip_pos(mode(use.lemma.word for use in found))
                define = dictionary().entry(lemma, pos)
            labels = read_table(file, [clustering])[clustering].to_pylist()
            points = read_vectors(vectors / file.name)
            miss.fill(describe_senses(found, points, labels, *setting, define))


if __name__ == "__main__":
    run(main)
