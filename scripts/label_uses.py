"""Find the uses that the user's tables name, and settle which of their acts hold."""

from functools import cache
from itertools import groupby
from pathlib import Path

from sensedrift.corpora.sentences import Corpus
from sensedrift.corrections.anchoring import Reference, Search
from sensedrift.corrections.examples import as_use, to_read
from sensedrift.corrections.joining import in_force
from sensedrift.corrections.labels import DECIDING, WRITTEN, Act, Label, Quote
from sensedrift.corrections.memory import Memory
from sensedrift.corrections.stored import (
    LABELS,
    PICKED,
    excluded_by,
    labels_table,
    write_notes,
)
from sensedrift.language.text import Language
from sensedrift.planning.given import Settings, Words
from sensedrift.planning.plan import Plan
from sensedrift.planning.senses import not_studied
from sensedrift.records import Use
from sensedrift.running.job import Job
from sensedrift.stored.shards import File, Header, Name, Out, Shard
from sensedrift.uses.suppliers import whole_data
from sensedrift.uses.tables import Uses, UsesHeader, uses_from, uses_table

TITLE = "Finding your labelled uses"


class Given(Settings):
    words: Words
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
    wanted = {name: references_of(given.labels[name.target], name.target) for name in samples}
    language, picked = Language(*given.words.language), Out[Picked](out.path / PICKED)
    asked = {name: distinct(references) for name, references in wanted.items()}
    pick(job, given.words, samples, asked, picked, corpus, language)
    studied = {name.target for name in samples}
    warnings = [not_studied(*item) for item in given.labels.items() if item[0] not in studied]
    excluded = refound = 0
    for name, sample in samples.items():
        file, target = Picked(picked[name].path), given.words.target(name.target)
        known = {use.id: use for use in [*sample.read(), *uses_from(file.table())]}
        candidates = dict(zip(asked[name], file.header.candidates, strict=True))
        labels, lost, shifted = [], {}, set()
        for label, references in zip(given.labels[name.target], wanted[name], strict=True):
            ids = {use for reference in references for use in candidates[reference]}
            if label.act in WRITTEN and (example := as_use(label, target, language)):
                known[label.id] = example
            elif label.is_use and len(ids) == 1 and all(map(candidates.get, references)):
                use = known[ids.pop()]
                has_shifted, label = use.id != label.id, label._replace(text=use.id)
                label = label._replace(quote=Quote.of(use))
                shifted |= {label} if has_shifted and label.act in DECIDING else set()
            elif label.is_use or label.act in WRITTEN:
                label = label._replace(quote=references[0].quote if references else None)
                lost[label] = why_lost(name.target, label, references, len(ids))
            labels.append(label)
        holding = in_force(labels, set(lost), name.target, warnings)
        warnings += [lost[one] for one in holding if one in lost and one.act != Act.TYPICAL]
        holding = [label for label in holding if label not in lost]
        excluded += len(excluded_by(holding))
        refound += len({label.id for label in shifted.intersection(holding)})
        out.within(LABELS)[name].write(labels_table(labels, set(holding)), Header())
        for label in to_read(holding, set(sample.column("use_id"))):
            out[name.piece(label.id)].write(uses_table([known[label.id]]), UsesHeader())
    write_notes(out.path, warnings, excluded=excluded, refound=refound)


def references_of(labels: list[Label], target: str) -> list[list[Reference]]:
    """For each label. A row without its sentence has those that the study remembers."""
    memory = Memory(Path(), target)

    def quotes(label: Label) -> list[Quote | None]:
        return [label.quote] if label.quote else [*memory.meanings(label)] or [None]

    return [[Reference(one.id, quote) for quote in quotes(one) if one.is_use] for one in labels]


def distinct(references: list[list[Reference]]) -> list[Reference]:
    return sorted({reference for some in references for reference in some}, key=repr)


def pick(
    job: Job,
    words: Words,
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
    searches = {name: Search(references[name]) for name in misses}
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


def why_lost(target: str, label: Label, references: list[Reference], candidates: int) -> str:
    if not label.is_use:
        return f'{label.place}: the example does not hold "{target}".'
    if not label.quote:
        return f'{label.place}: "{target}" has no use with the id "{label.text:.100}".'
    if len(references) > 1:
        why = "has stood for several sentences in this study"
    elif candidates:
        why = f"stood for {label.quote}, which the text now has more than once"
    else:
        why = f"stood for {label.quote}, which the text no longer has"
    return (
        f'{label.place}: not used. The id "{label.text:.100}" of "{target}" {why}. '
        "To label a use of today's text, take its row from a new export."
    )
