"""Find the uses that the user's table names outside the sample, and the word in its examples."""

from collections.abc import Iterator

from sensedrift.corpora.sentences import Corpus
from sensedrift.language.text import Language
from sensedrift.planning.given import Settings, Words
from sensedrift.planning.plan import Plan
from sensedrift.planning.senses import not_studied
from sensedrift.records import Label, Use
from sensedrift.running.job import Job
from sensedrift.stored.files import write_json
from sensedrift.stored.shards import Name, Out, Shard
from sensedrift.uses.examples import NOTES, PICKED, as_use, named_ids, to_read
from sensedrift.uses.suppliers import whole_data
from sensedrift.uses.tables import Uses, UsesHeader, uses_table

TITLE = "Finding your labelled uses"


class Given(Settings):
    words: Words
    labels: dict[str, list[Label]]


def settings(plan: Plan, number: str) -> Given:
    return Given(words=plan.words_of(number), labels=plan.labels_in(number))


def main(job: Job, given: Given, out: Out[Uses], uses: Shard[Uses], corpus: Corpus) -> None:
    """Each text to be read gets a file of its own, so that no other is read again."""
    sampled = {f.name: set(f.column("use_id")) for f in uses if f.name.target in given.labels}
    lacking = {
        name: sorted(set(named_ids([own for own in given.labels[name.target] if own.is_use])) - ids)
        for name, ids in sampled.items()
    }
    language = Language(*given.words.language)
    pick(job, given.words, lacking, out.within(PICKED), corpus, language)
    studied = {name.target for name in sampled}
    unmatched = [not_studied(*item) for item in given.labels.items() if item[0] not in studied]
    excluded = 0
    for name, ids in sampled.items():
        labels, target = given.labels[name.target], given.words.target(name.target)
        found = {use.id: use for use in Uses(out.within(PICKED)[name].path).read()}
        written = (as_use(label, target, language) for label in labels if not label.is_use)
        found |= {use.id: use for use in written if use}
        unmatched += complaints(name.target, labels, ids | found.keys())
        excluded += sum(not own.sense and (own.id in ids or own.id in found) for own in labels)
        for use in dict.fromkeys(to_read(labels, found)):
            out[name.piece(use.id)].write(uses_table([use]), UsesHeader())
    write_json({"unmatched": unmatched, "excluded": excluded}, out.path / NOTES)


def pick(
    job: Job,
    words: Words,
    lacking: dict[Name, list[str]],
    out: Out[Uses],
    corpus: Corpus,
    language: Language,
) -> None:
    data = corpus, words.ready_made, words.periods, words.language
    misses = {
        name: miss
        for name, ids in lacking.items()
        if (miss := job.miss(out[name], data, words.target(name.target), ids))
    }
    found: dict[Name, dict[str, Use]] = {name: {} for name in misses}
    if names := [name for name in misses if lacking[name]]:
        text = words.ready_made
        supplier = whole_data(
            corpus, (text.source, text.paths) if text else None, words.periods, language
        )
        targets = [words.target(name.target) for name in names]
        for number, use in supplier.every(targets, [lacking[name] for name in names]):
            found[names[number]][use.id] = use
    for name, miss in misses.items():
        own = [found[name][use] for use in lacking[name] if use in found[name]]
        miss.fill(uses_table(own), UsesHeader())


def complaints(target: str, labels: list[Label], found: set[str]) -> Iterator[str]:
    for label in (label for label in labels if label.id not in found):
        if label.is_use:
            yield f'{label.place}: "{target}" has no use with the id "{label.text:.100}".'
        elif label.kind == "example":
            yield f'{label.place}: the example does not hold "{target}".'
