"""Read a group of a corpus's files into sentence tables."""

from itertools import accumulate
from pathlib import Path

from sensedrift.config.sources import source_from
from sensedrift.corpora.language import Language
from sensedrift.corpora.reading import read_corpus
from sensedrift.corpora.sentences import write_parts
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path) -> None:
    source = source_from(job.options["key"], job.options["source"])
    files = list(map(Path, job.options["files"]))

    def build(folder: Path) -> None:
        parts = read_corpus(source, files, Language(**job.settings["language"]))
        for tokens in accumulate(write_parts(parts, folder)):
            job.report(f"{tokens:,} tokens")

    job.folder(out, [], build)


if __name__ == "__main__":
    run(main)
