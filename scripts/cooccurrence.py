"""Count some blocks of the co-occurrence matrix."""

from functools import partial
from pathlib import Path

from sensedrift.type_vectors.cooccurrence import count_blocks
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path, vocabulary: Path) -> None:
    def progress(done: int, total: int) -> None:
        job.report(f"{done} of {total} blocks")

    count = partial(
        count_blocks, vocabulary, **job.settings, threads=job.threads, progress=progress
    )
    job.folder(out, [vocabulary], count)


if __name__ == "__main__":
    run(main)
