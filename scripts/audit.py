"""Settle what the annotators' judgments come to."""

from sensedrift.audit.stored import Audited
from sensedrift.senses.corrections.stored import write_notes
from sensedrift.store.folders import Files, Output
from sensedrift.store.store import Store
from sensedrift.study.planning.audits import not_studied
from sensedrift.study.steps.audit import Auditing, audit
from sensedrift.study.word import Word

TITLE = "Auditing senses"
settings = Auditing.of


def main(store: Store, given: Auditing, out: Output, words: list[Word]) -> Files:
    files, studied = audit(store, words, given), {word.name.target for word in words}
    warnings = [text for file in files.values() for text in Audited.of(file).header.warnings]
    warnings += [not_studied(*item) for item in given.judgments.items() if item[0] not in studied]
    write_notes(out.path, warnings)
    return files
