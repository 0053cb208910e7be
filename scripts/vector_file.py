"""Convert a file of word vectors into type vectors that can be memory-mapped."""

from functools import partial
from pathlib import Path

from sensedrift.type_vectors.word2vec import convert
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path) -> None:
    job.folder(out, [], partial(convert, Path(job.options["path"]), **job.settings["decoding"]))


if __name__ == "__main__":
    run(main)
