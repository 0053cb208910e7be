"""Read a group of a corpus's files into sentence tables."""

from itertools import accumulate
from pathlib import Path

from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Text
from sensedrift.study.planning.plan import Plan
from sensedrift.text.condition import write_repairs
from sensedrift.text.formats.reading import read_corpus
from sensedrift.text.language.text import Language
from sensedrift.text.sentences import part_folders, write_parts
from sensedrift.uses.keys import write_index


class Given(Settings):
    text: Text


def title(plan: Plan, source: str, job: str) -> str:
    groups = plan.file_groups[source]
    return f"Reading {source}" + (f", from {groups[int(job)][0].name}" if groups[1:] else "")


def settings(plan: Plan, source: str, job: str) -> Given:
    return Given(text=plan.text(plan.source(source), plan.file_groups[source][int(job)]))


def main(store: Store, given: Given) -> Folder:
    return store.folder(build, store, given.text)


def build(folder: Path, store: Store, text: Text) -> None:
    language = Language(*text.language)
    parts = read_corpus(text.source, text.paths, language, text.listed)
    for tokens in accumulate(write_parts(parts, folder)):
        store.report(f"{tokens:,} tokens")
    for part in part_folders([folder]):
        write_index(part, language.code)
    write_repairs(language.repairs, folder)
