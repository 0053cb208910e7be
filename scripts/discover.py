"""Make targets of the words at the top of the vocabulary's ranking, and write discovery.tsv."""

from pathlib import Path

from sensedrift.frames import read_frame, write_frame
from sensedrift.spelling import fold
from sensedrift.tsv import write_tsv
from sensedrift.workflow.job import Job, run


def main(job: Job, out: list[Path], ranked: Path) -> None:
    words = read_frame(ranked / "words.parquet")
    unlisted = ~words["word"].map(fold).isin(map(fold, job.settings["listed"]))
    chosen = unlisted & (words.index < job.settings["count"])
    passed_over = int((unlisted & ~chosen).sum())
    write_frame(
        words[chosen], out[0] / "chosen.parquet", ranked=len(words), passed_over=passed_over
    )
    write_tsv([words.assign(studied=(chosen | ~unlisted).astype(int))], out[1])


if __name__ == "__main__":
    run(main)
