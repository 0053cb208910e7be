"""Rank a corpus's words by frequency."""

from functools import partial
from pathlib import Path

from sensedrift.corpora.sentences import part_folders
from sensedrift.type_vectors.vocabulary import build_vocabulary
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path, corpus: list[Path]) -> None:
    job.folder(out, corpus, partial(build_vocabulary, part_folders(corpus), **job.settings))


if __name__ == "__main__":
    run(main)
