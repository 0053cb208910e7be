"""Train skip-gram on each period, and align the spaces."""

from pathlib import Path

from sensedrift.corpora.sentences import part_folders
from sensedrift.models.procrustes import train_aligned
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path, corpus: list[Path]) -> None:
    def build(folder: Path) -> None:
        periods, skip_gram = dict(job.settings["periods"]), job.settings["skip_gram"]
        train_aligned(part_folders(corpus), periods, folder, job.report, **skip_gram)

    job.folder(out, corpus, build)


if __name__ == "__main__":
    run(main)
