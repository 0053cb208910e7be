"""Find the uses that the user's tables name, and settle which of their acts hold."""

from functools import cache
from itertools import chain, groupby
from pathlib import Path

from sensedrift.senses.corrections.anchoring import Reference, Search
from sensedrift.senses.corrections.examples import as_use, to_read
from sensedrift.senses.corrections.labels import WRITTEN, Label
from sensedrift.senses.corrections.memory import Memory
from sensedrift.senses.corrections.resolving import Resolved, references_of
from sensedrift.senses.corrections.stored import (
    LABELS,
    PICKED,
    excluded_by,
    labels_table,
    write_notes,
)
from sensedrift.store.folders import File, Header, Name, Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.given import Searched
from sensedrift.study.planning.plan import Plan
from sensedrift.study.planning.senses import not_studied
from sensedrift.text.language.text import Language
from sensedrift.text.records import Use
from sensedrift.text.sentences import Corpus
from sensedrift.uses.suppliers import whole_data
from sensedrift.uses.tables import Uses, UsesHeader, uses_from, uses_table

TITLE = "Finding your labelled uses"


class Given(Settings):
    words: Searched
    labels: dict[str, list[Label]]


class PickedHeader(Header):
    candidates: list[list[str]]  # the ids of those for each reference


class Picked(File[PickedHeader]):
    """The uses beyond the sample that references lead to."""

    header_type = PickedHeader


def settings(plan: Plan, number: str) -> Given:
    return Given(words=plan.words_of(number), labels=plan.labels_in(number))


def main(job: Job, given: Given, out: Out[Uses], uses: Shard[Uses], corpus: Corpus) -> None:
    """Each text to be read gets a file of its own, so that no other is read again."""
    samples = {file.name: file for file in uses if file.name.target in given.labels}
    wanted, asked = {}, {}
    for name in samples:
        memory = Memory(Path(), name.target)
        wanted[name] = [references_of(label, memory) for label in given.labels[name.target]]
        asked[name] = sorted(set(chain.from_iterable(wanted[name])), key=repr)
    language, picked = Language(*given.words.language), Out[Picked](out.path / PICKED)
    pick(job, given.words, samples, asked, picked, corpus, language)
    studied = {name.target for name in samples}
    warnings = [not_studied(*item) for item in given.labels.items() if item[0] not in studied]
    excluded = refound = 0
    for name, sample in samples.items():
        file, labels = Picked(picked[name].path), given.labels[name.target]
        target = given.words.target(name.target)
        written = (as_use(label, target, language) for label in labels if label.act in WRITTEN)
        known = {use.id: use for use in [*sample.read(), *uses_from(file.table()), *written] if use}
        candidates = dict(zip(asked[name], file.header.candidates, strict=True))
        resolved = Resolved(name.target, known, candidates)
        for label, references in zip(labels, wanted[name], strict=True):
            resolved.add(label, references)
        holding = resolved.in_force(warnings)
        excluded += len(excluded_by(holding))
        refound += resolved.refound(holding)
        out.within(LABELS)[name].write(labels_table(resolved.labels, set(holding)), Header())
        for label in to_read(holding, set(sample.column("use_id"))):
            out[name.piece(label.id)].write(uses_table([known[label.id]]), UsesHeader())
    write_notes(out.path, warnings, excluded=excluded, refound=refound)


def pick(
    job: Job,
    words: Searched,
    samples: dict[Name, Uses],
    references: dict[Name, list[Reference]],
    out: Out[Picked],
    corpus: Corpus,
    language: Language,
) -> None:
    """The sample is searched first, then the corpus by ids, and last all of it by words."""
    data, text = (corpus, words.ready_made, words.periods, words.language), words.ready_made
    misses = {
        name: miss
        for name, sample in samples.items()
        if (miss := job.miss(out[name], data, words.target(name.target), sample, references[name]))
    }
    searches = {name: Search(references[name], language) for name in misses}
    ready_made = (text.source, text.paths) if text else None
    supplier = cache(lambda: whole_data(corpus, ready_made, words.periods, language))
    for name, search in searches.items():
        search.by_id(samples[name].read())
    if names := [name for name, search in searches.items() if search.unsure]:
        ids = [[one.use_id for one in searches[name].unsure] for name in names]
        every = supplier().every([words.target(name.target) for name in names], ids)
        for number, found in groupby(every, key=lambda pair: pair[0]):
            searches[names[number]].by_id(use for _, use in found)
    if names := [name for name in names if any(one.quote for one in searches[name].unsure)]:
        for name in names:
            searches[name].by_words(samples[name].read())  # Planted uses are only there.
        every = supplier().every([words.target(name.target) for name in names])
        for number, found in groupby(every, key=lambda pair: pair[0]):
            searches[names[number]].by_words(use for _, use in found)
    for name, miss in misses.items():
        candidates = list(map(searches[name].candidates, references[name]))
        beyond: dict[str, Use] = {use.id: use for some in candidates for use in some}
        for use in samples[name].column("use_id"):
            beyond.pop(use, None)
        header = PickedHeader(candidates=[[use.id for use in some] for some in candidates])
        miss.fill(uses_table(list(beyond.values())), header)
