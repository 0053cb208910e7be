"""Count each lemma of the corpus in each period."""

from pathlib import Path

from sensedrift.corpora.sentences import part_folders
from sensedrift.frames import write_frame
from sensedrift.uses.lexicon import count_lemmas
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path, corpus: list[Path]) -> None:
    def build(folder: Path) -> None:
        counts = count_lemmas(part_folders(corpus), dict(job.settings["periods"]))
        write_frame(counts, folder / "lemmas.parquet")

    job.folder(out, corpus, build)


if __name__ == "__main__":
    run(main)
