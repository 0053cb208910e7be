"""Read a group of a corpus's files into sentence tables."""

from itertools import accumulate
from pathlib import Path

from sensedrift.corpora.condition import write_repairs
from sensedrift.corpora.sentences import write_parts
from sensedrift.formats.reading import read_corpus
from sensedrift.language.text import Language
from sensedrift.planning.given import Settings, Text
from sensedrift.planning.plan import Plan
from sensedrift.running.job import Job
from sensedrift.stored.shards import Output


class Given(Settings):
    text: Text


def title(plan: Plan, source: str, job: str) -> str:
    groups = plan.file_groups[source]
    return f"Reading {source}" + (f", from {groups[int(job)][0].name}" if groups[1:] else "")


def settings(plan: Plan, source: str, job: str) -> Given:
    return Given(text=plan.text(plan.source(source), plan.file_groups[source][int(job)]))


def main(job: Job, given: Given, out: Output) -> None:
    job.folder(out, build, job, given.text)


def build(folder: Path, job: Job, text: Text) -> None:
    language = Language(*text.language)
    parts = read_corpus(text.source, text.paths, language, text.dates)
    for tokens in accumulate(write_parts(parts, folder)):
        job.report(f"{tokens:,} tokens")
    write_repairs(language.repairs, folder)
