"""Rank the corpus's words by how far their contexts shift."""

from pathlib import Path

from sensedrift.corpora.sentences import part_folders
from sensedrift.discovery.ranking import rank_vocabulary
from sensedrift.frames import write_frame
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path, corpus: list[Path]) -> None:
    def build(folder: Path) -> None:
        settings: dict = job.settings | {"periods": dict(job.settings["periods"])}
        table = rank_vocabulary(part_folders(corpus), **settings)
        write_frame(table, folder / "words.parquet")

    job.folder(out, corpus, build)


if __name__ == "__main__":
    run(main)
