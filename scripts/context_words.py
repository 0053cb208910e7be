"""Choose the context words for random indexing, and give each its vector."""

from collections import Counter
from pathlib import Path

from sensedrift.models.context_sum import context_words
from sensedrift.models.second_order import choose_context_words, index_vectors, neighbour_means
from sensedrift.spelling import fold
from sensedrift.storage import read_label
from sensedrift.type_vectors.blocks import read_blocks
from sensedrift.type_vectors.store import save_type_vectors
from sensedrift.type_vectors.vocabulary import frequent_words
from sensedrift.uses.tables import read_uses
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.shards import target_files


def main(job: Job, out: Path, uses: list[Path], counts: list[Path], vocabulary: Path) -> None:
    settings = job.settings
    limits = {key: settings[key] for key in ("vocabulary", "min_count")}
    words = frequent_words(vocabulary, **limits).to_pandas().set_index("word")["count"]
    around = (
        Counter(
            fold(word)
            for use in read_uses(file)
            for word in context_words(use, settings["unit"], settings["context"])
        )
        for file in job.each(target_files(*uses))
        if read_label(file)["role"] == "target"
    )
    numbers = {key: settings[key] for key in ("associated", "frequent")}
    chosen = choose_context_words(words, around, **numbers)

    def build(folder: Path) -> None:
        index = index_vectors(list(words.index), settings["dimensions"], settings["seed"])
        rows, blocks = words.index.get_indexer(chosen), read_blocks(counts, len(words))
        save_type_vectors(folder, chosen, neighbour_means(rows, blocks, index))

    job.folder(out, [vocabulary], build, chosen)


if __name__ == "__main__":
    run(main)
