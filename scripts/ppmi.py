"""Weight one counting job's blocks by PPMI."""

from functools import partial
from pathlib import Path

from sensedrift.type_vectors.ppmi import ppmi_blocks
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path, counts: list[Path]) -> None:
    own = counts[job.settings["job"]]
    job.folder(out, counts, partial(ppmi_blocks, own, counts, alpha=job.settings["alpha"]))


if __name__ == "__main__":
    run(main)
