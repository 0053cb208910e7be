"""Train word2vec on a corpus."""

from functools import partial
from pathlib import Path

from sensedrift.type_vectors.word2vec import train
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path, vocabulary: Path) -> None:
    def progress(epoch: int) -> None:
        job.report(f"{epoch} of {job.settings['epochs']} epochs")

    settings: dict = dict(job.settings, workers=job.threads)  # The rule asks for no more.
    job.folder(out, [vocabulary], partial(train, vocabulary, **settings, progress=progress))


if __name__ == "__main__":
    run(main)
