"""Find the uses that a word's labels name, and settle which of the user's acts hold."""

from itertools import chain, groupby
from pathlib import Path
from typing import Self

import pyarrow as pa

from sensedrift.senses.corrections.anchoring import Reference, Search
from sensedrift.senses.corrections.examples import as_use, to_read
from sensedrift.senses.corrections.labels import WRITTEN, Label
from sensedrift.senses.corrections.memory import Memory
from sensedrift.senses.corrections.resolving import Resolved, references_of
from sensedrift.senses.corrections.stored import (
    LABELS,
    PICKED,
    Labelled,
    LabelledHeader,
    excluded_by,
    labels_table,
)
from sensedrift.store.folders import File, Files, Folder, Header, placed
from sensedrift.store.settings import ByWord
from sensedrift.store.store import Store
from sensedrift.study.looping import in_one_pass
from sensedrift.study.planning.given import Searched
from sensedrift.study.planning.plan import Plan
from sensedrift.study.planning.senses import not_studied
from sensedrift.study.steps.uses import whole_data
from sensedrift.study.word import Word
from sensedrift.text.language.text import Language
from sensedrift.text.records import Use
from sensedrift.text.sentences import Corpus
from sensedrift.uses.tables import Uses, UsesHeader, uses_from, uses_table


class Labelling(Searched):
    labels: ByWord[list[Label]]
    references: ByWord[list[list[Reference]]] = {}  # of each label. A run fills them in.

    @classmethod
    def of(cls, plan: Plan, number: str) -> Self:
        return cls(**dict(plan.searched(number)), labels=plan.labels_in(number))


class PickedHeader(Header):
    candidates: list[list[str]]  # the ids of those for each reference


class Picked(File[PickedHeader]):
    """The uses beyond the sample that references lead to."""

    header_type = PickedHeader


def find_labelled(store: Store, words: list[Word], given: Labelling, corpus: Corpus) -> Files:
    """A row without its sentence means what the study remembers of its id."""
    words, references = [word for word in words if word.name.target in given.labels], {}
    for target in (word.name.target for word in words):
        memory = Memory(store.root, target)
        references[target] = [references_of(label, memory) for label in given.labels[target]]
    return _settle(store, words, given.model_copy(update={"references": references}), corpus)


def label_warnings(words: list[Word], labels: dict[str, list[Label]], files: Files) -> list[str]:
    """Say which rows name no word or no use, or disagree, given what was found for them."""
    studied = {word.name.target for word in words}
    unused = [not_studied(*item) for item in labels.items() if item[0] not in studied]
    tables = Folder(Path(), files).within(LABELS, Labelled)
    return unused + [text for table in tables for text in table.header.warnings]


@in_one_pass
def _settle(store: Store, words: list[Word], given: Labelling, corpus: Corpus) -> Files:
    """Each text to be read gets a file of its own, so that no other is read again."""
    language, files = Language(*given.language), Files()
    asked = {
        name: sorted(set(chain.from_iterable(rows)), key=repr)
        for name, rows in given.references.items()
    }
    for word, picked in zip(words, _pick(store, words, given, asked, corpus), strict=True):
        name, sample = word.name, word.sample.read()
        labels, target = given.labels[name.target], given.target(name.target)
        written = (as_use(label, target, language) for label in labels if label.act in WRITTEN)
        known = {use.id: use for use in [*sample, *uses_from(picked.table()), *written] if use}
        candidates = dict(zip(asked[name.target], picked.header.candidates, strict=True))
        resolved, warnings = Resolved(name.target, known, candidates), list[str]()
        for label, references in zip(labels, given.references[name.target], strict=True):
            resolved.add(label, references)
        holding = resolved.in_force(warnings)
        counts = {"excluded": len(excluded_by(holding)), "refound": resolved.refound(holding)}
        header = LabelledHeader(warnings=warnings, **counts)
        files |= placed([picked], PICKED)
        files |= placed(
            [store.cached(Labelled, name, _labels, resolved.labels, holding, header)], LABELS
        )
        for label in to_read(holding, {use.id for use in sample}):
            files |= placed([store.cached(Uses, name.piece(label.id), _text, known[label.id])])
    return files


def _labels(
    every: list[Label], holding: list[Label], header: LabelledHeader
) -> tuple[pa.Table, Header]:
    return labels_table(every, set(holding)), header


def _text(use: Use) -> tuple[pa.Table, Header]:
    return uses_table([use]), UsesHeader()


def _pick(
    store: Store,
    words: list[Word],
    given: Labelling,
    asked: dict[str, list[Reference]],
    corpus: Corpus,
) -> list[Picked]:
    """Search the sample first, then the corpus by ids, and last all of it by words."""
    data, entries = (corpus, given.ready_made, given.periods, given.language), {}
    samples = {word.name.target: word.sample for word in words}
    for name, sample in samples.items():
        entries[name] = store.entry(
            Picked, sample.name, _pick, data, given.target(name), sample, asked[name]
        )
    language = Language(*given.language)
    searches = {name: Search(asked[name], language) for name in entries if not entries[name].path}

    for name, search in searches.items():
        search.by_id(samples[name].read())
    if names := [name for name, search in searches.items() if search.unsure]:
        ids = [[reference.use_id for reference in searches[name].unsure] for name in names]
        every = whole_data(store, given, corpus).every(list(map(given.target, names)), ids)
        for number, pairs in groupby(every, key=lambda pair: pair[0]):
            searches[names[number]].by_id(use for _, use in pairs)
    if names := [name for name in names if any(r.quote for r in searches[name].unsure)]:
        for name in names:
            searches[name].by_words(samples[name].read())  # Planted uses are only there.
        every = whole_data(store, given, corpus).every(list(map(given.target, names)))
        for number, pairs in groupby(every, key=lambda pair: pair[0]):
            searches[names[number]].by_words(use for _, use in pairs)

    for name, search in searches.items():
        candidates, sampled = (
            list(map(search.candidates, asked[name])),
            set(samples[name].column("use_id")),
        )
        beyond = {use.id: use for uses in candidates for use in uses if use.id not in sampled}
        header = PickedHeader(candidates=[[use.id for use in uses] for uses in candidates])
        entries[name].fill(uses_table(list(beyond.values())), header)
    return [entry.file for entry in entries.values()]
