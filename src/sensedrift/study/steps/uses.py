"""Find a word's uses, and draw its sample."""

from collections import Counter
from typing import Self

from sensedrift.change.discovery.choosing import Choice
from sensedrift.config.sources import Planted, Target
from sensedrift.store.folders import Files, Name, Role, placed
from sensedrift.store.settings import ByWord, Settings
from sensedrift.store.shards import ShardFilter
from sensedrift.store.store import Store
from sensedrift.study.looping import in_one_pass
from sensedrift.study.planning.given import Sampling, Searched, Text
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word
from sensedrift.text.formats.reading import read_ready_made
from sensedrift.text.language.text import Language
from sensedrift.text.records import Use
from sensedrift.text.sentences import Corpus
from sensedrift.uses.columns import following_periods
from sensedrift.uses.suppliers import FromCorpus, ReadyMade, ingredients, uses_of
from sensedrift.uses.tables import Uses, UsesHeader, uses_table

_ENOUGH = 40


class Finding(Settings):
    targets: ByWord[Target]
    planted: ByWord[Planted]
    discovered: ShardFilter | None
    enough: int  # of their uses in a period, to do without those that chose them
    sampling: Sampling
    uses_per_period: int | None
    by_sentence: bool
    has_metadata: bool
    balance: str | None
    deal_by: str | None
    ready_made: Text | None

    @classmethod
    def of(cls, plan: Plan, shard: str) -> Self:
        config, words = plan.config, plan.shards[shard]
        return cls(
            targets={word.name: word.searched for word in words if isinstance(word, Target)},
            planted={word.name: word for word in words if isinstance(word, Planted)},
            discovered=plan.share(shard) if config.discovery else None,
            enough=max(_ENOUGH, config.change.min_uses) if config.discovery else 0,
            sampling=plan.sampling(plan.periods),
            uses_per_period=config.sample_size,
            by_sentence=config.data.by_sentence,
            has_metadata=bool(config.data.metadata),
            balance=config.balance,
            deal_by=config.deal_by,
            ready_made=plan.ready_made,
        )

    def words(self, choice: Choice) -> list[Word]:
        """List the shard's words, which have no files yet."""
        chosen = (name for name in choice.words if self.discovered and self.discovered.has(name))
        targets = [Word(Name(name, Role.TARGET)) for name in (*self.targets, *chosen)]
        return targets + [Word(Name(name, Role.PLANTED)) for name in self.planted]


@in_one_pass
def find(store: Store, words: list[Word], given: Finding, corpus: Corpus, choice: Choice) -> Files:
    periods, seed = given.sampling.periods, given.sampling.seed
    language = Language(*given.sampling.language)
    supplier: FromCorpus | ReadyMade
    if given.ready_made:
        uses = store.load(ready_made_uses, given.ready_made)
        supplier = ReadyMade(uses, periods, given.uses_per_period, seed, given.balance)
    else:
        assert given.uses_per_period
        supplier = FromCorpus(
            corpus,
            periods,
            language,
            per_period=given.uses_per_period,
            seed=seed,
            by_sentence=given.by_sentence,
            spent=choice.spent,
            enough=given.enough,
            balance=given.balance,
        )
    few, shuffled = supplier.documents(given.deal_by)
    following = list(following_periods(supplier.origins() if given.has_metadata else (), periods))
    text = UsesHeader(
        documents=few,
        shuffled=shuffled,
        following=following,
        balance=given.balance,
        deal_by=given.deal_by,
    )

    entries, lacking = {}, []
    for name in (word.name for word in words):
        word = (
            given.planted.get(name.target)
            or given.targets.get(name.target)
            or Target(name=name.target)
        )
        content = (
            given.sampling,
            given.uses_per_period,
            text,
            word,
            name.target in choice.words,
            list(map(supplier.content, ingredients(word))),
        )
        entries[name.target] = entry = store.entry(Uses, name, find, content)
        lacking += [word] * (not entry.path)
    for done, (target, sample) in enumerate(uses_of(lacking, supplier, language), 1):
        counts = {"matches": sample.matches, "copies": sample.copies, "left_out": sample.left_out}
        if target in choice.words:  # Counts of neighbours come from every sentence.
            every = Counter(str(use.period) for use in sample.uses)
            counts["reused"] = sample.reused if target in choice.spent else dict(every)
        entries[target].fill(uses_table(sample.uses), text.model_copy(update=counts))
        store.report(f"{done} of {len(lacking)} targets")
    return placed(entry.file for entry in entries.values())


def ready_made_uses(text: Text) -> dict[str, list[Use]]:
    return read_ready_made(text.source, text.paths, Language(*text.language), None, text.listed)


def whole_data(store: Store, given: Searched, corpus: Corpus) -> FromCorpus | ReadyMade:
    """Open the text for the uses beyond the samples."""
    if given.ready_made:
        return ReadyMade(store.load(ready_made_uses, given.ready_made), given.periods)
    return FromCorpus(corpus, given.periods, Language(*given.language))
