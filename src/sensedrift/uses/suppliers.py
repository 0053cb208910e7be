"""The two places that uses come from, behind one interface."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain

from sensedrift.config.sources import Planted, Target
from sensedrift.spelling import loose, match_names
from sensedrift.text.dates import Periods, period_of
from sensedrift.text.language.text import Language
from sensedrift.text.records import Origin, Use
from sensedrift.text.sentences import Corpus, origins_in
from sensedrift.uses.documents import corpus_documents, ready_made_documents
from sensedrift.uses.occurrences import every_use
from sensedrift.uses.planting import plant
from sensedrift.uses.sampling import Sample, sample_ready_made
from sensedrift.uses.search import find_uses

Ids = list[list[str]] | None  # for each target


@dataclass
class FromCorpus:
    corpus: Corpus
    periods: Periods
    language: Language
    per_period: int = 0
    seed: int = 0
    by_sentence: bool = False
    spent: dict[str, dict[str, int]] = field(default_factory=dict)  # as in a `Search`, by target
    enough: int = 0
    balance: str | None = None

    def origins(self) -> Iterator[Origin]:
        return (origin for part in self.corpus.parts for origin in origins_in(part))

    def documents(self, deal_by: str | None = None) -> tuple[dict[str, int], list[str]]:
        """The periods with few documents, and those that are one file of shuffled sentences."""
        return corpus_documents(
            self.corpus.parts, self.periods, by_sentence=self.by_sentence, deal_by=deal_by
        )

    def content(self, target: Target) -> object:
        """What the target's uses depend on, beside the settings."""
        spent = self.spent.get(target.name)
        return self.corpus, target.spellings, target.lemma, spent and (spent, self.enough)

    def find(self, targets: list[Target]) -> Iterator[tuple[str, Sample]]:
        return find_uses(
            self.corpus.parts,
            targets,
            self.periods,
            self.language,
            per_period=self.per_period,
            seed=self.seed,
            spent=self.spent,
            enough=self.enough,
            balance=self.balance,
        )

    def every(self, targets: list[Target], only: Ids = None) -> Iterator[tuple[int, Use]]:
        """Each use with its target's number, also outside the periods. There may be a few more
        than `only` names."""
        for number, use in every_use(self.corpus.parts, targets, self.language, only):
            yield number, use.in_period(period_of(use.origin.date, self.periods))


@dataclass
class ReadyMade:
    uses: dict[str, list[Use]]
    periods: Periods
    per_period: int | None = None
    seed: int = 0
    balance: str | None = None

    def origins(self) -> Iterator[Origin]:
        return (use.origin for uses in self.uses.values() for use in uses)

    def content(self, target: Target) -> list[Use]:
        name = match_names([target.name], self._namesakes[loose(target.name)]).get(target.name)
        return self.uses[name] if name else []

    def documents(self, deal_by: str | None = None) -> tuple[dict[str, int], list[str]]:
        return ready_made_documents(
            list(chain.from_iterable(self.uses.values())), self.periods, deal_by
        )

    def every(self, targets: list[Target], only: Ids = None) -> Iterator[tuple[int, Use]]:
        for number, target in enumerate(targets):
            for use in sorted(self.content(target), key=lambda use: use.id):
                yield number, use.in_period(period_of(use.origin.date, self.periods))

    @cached_property
    def _namesakes(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self.uses:
            names[loose(name)].append(name)
        return names

    def find(self, targets: list[Target]) -> Iterator[tuple[str, Sample]]:
        draw = partial(sample_ready_made, per_period=self.per_period, seed=self.seed)
        for target in targets:
            uses = self.content(target)
            yield target.name, draw(uses, self.periods, name=target.name, balance=self.balance)


def ingredients(word: Target | Planted) -> list[Target]:
    """The plain words whose uses make up this one's."""
    if isinstance(word, Target):
        return [word]
    return [Target(name=name) for name in (word.host, word.donor) if name]


def uses_of(
    words: list[Target | Planted], supplier: FromCorpus | ReadyMade, language: Language
) -> Iterator[tuple[str, Sample]]:
    if targets := [word for word in words if isinstance(word, Target)]:
        yield from supplier.find(targets)
    if planted := [word for word in words if isinstance(word, Planted)]:
        needed = {target.name: target for word in planted for target in ingredients(word)}
        samples, periods = dict(supplier.find(list(needed.values()))), list(supplier.periods)
        for word in planted:
            host, donor = samples[word.host], samples[word.donor].uses if word.donor else []
            since = periods[periods.index(word.since) if word.since else -1 :]
            uses = plant(word, host.uses, donor, language, periods=since, seed=supplier.seed)
            yield word.name, Sample(uses, host.matches, left_out=host.left_out)
