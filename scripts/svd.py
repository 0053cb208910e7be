"""Reduce the PPMI matrix to type vectors."""

from functools import partial
from pathlib import Path

from sensedrift.type_vectors.blocks import read_blocks
from sensedrift.type_vectors.store import write_type_vectors
from sensedrift.type_vectors.svd import truncated_svd
from sensedrift.type_vectors.vocabulary import frequent_words
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path, ppmi: list[Path], vocabulary: Path) -> None:
    def build(folder: Path) -> None:
        limits = {key: job.settings[key] for key in ("vocabulary", "min_count")}
        words = frequent_words(vocabulary, **limits)["word"].to_pylist()
        left, values = truncated_svd(
            partial(read_blocks, ppmi, len(words)),
            len(words),
            job.settings["dimensions"],
            seed=job.settings["seed"],
            threads=job.threads,
            progress=lambda passes: job.report(f"pass {passes} over the matrix"),
        )
        write_type_vectors(folder, words, left * values ** job.settings["gamma"])

    # Not keyed by the blocks, because how the matrix is cut changes no number.
    job.folder(out, [vocabulary], build)


if __name__ == "__main__":
    run(main)
