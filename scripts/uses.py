"""Write the uses of a shard's targets and planted words."""

from sensedrift.change.discovery.choosing import Choice
from sensedrift.config.sources import Planted, Target
from sensedrift.store.folders import Folder, Name, Out, ShardFilter
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.given import Sampling, Text
from sensedrift.study.planning.plan import Plan
from sensedrift.text.formats.reading import read_ready_made
from sensedrift.text.language.text import Language
from sensedrift.text.sentences import Corpus
from sensedrift.uses.columns import following_periods
from sensedrift.uses.suppliers import FromCorpus, ReadyMade, ingredients, uses_of
from sensedrift.uses.tables import Uses, UsesHeader, uses_table

TITLE = "Finding uses"

_ENOUGH = 40


class Given(Settings):
    targets: list[Target]
    planted: list[Planted]
    share: ShardFilter | None  # of the discovered words
    enough: int  # of their uses in a period, to do without those that chose them
    sampling: Sampling
    per_period: int | None
    by_sentence: bool
    has_metadata: bool
    balance: str | None
    ready_made: Text | None


def settings(plan: Plan, shard: str) -> Given:
    config, words = plan.config, plan.shards[shard]
    return Given(
        targets=[word.searched for word in words if isinstance(word, Target)],
        planted=[word for word in words if isinstance(word, Planted)],
        share=plan.share(shard) if config.discovery else None,
        enough=max(_ENOUGH, config.change.min_uses) if config.discovery else 0,
        sampling=plan.sampling(plan.periods),
        per_period=config.sample_size,
        by_sentence=config.data.by_sentence,
        has_metadata=bool(config.data.metadata),
        balance=config.balance,
        ready_made=plan.text(config.data, plan.files["data"]) if config.ready_made else None,
    )


def main(job: Job, given: Given, out: Out[Uses], corpus: Corpus, discovered: Folder | None) -> None:
    periods, seed, language = (
        given.sampling.periods,
        given.sampling.seed,
        Language(*given.sampling.language),
    )
    choice = Choice.read(discovered)
    supplier: FromCorpus | ReadyMade
    if text := given.ready_made:
        uses = read_ready_made(text.source, text.paths, language)
        supplier = ReadyMade(uses, periods, given.per_period, seed, given.balance)
    else:
        assert given.per_period
        supplier = FromCorpus(
            corpus,
            periods,
            language,
            given.per_period,
            seed,
            given.by_sentence,
            choice.spent,
            given.enough,
            given.balance,
        )
    few, shuffled = supplier.documents()
    following = list(following_periods(supplier.origins() if given.has_metadata else (), periods))
    text_traits = UsesHeader(
        documents=few, shuffled=shuffled, following=following, balance=given.balance
    )
    chosen = [name for name in choice.words if given.share and given.share.has(name)]
    words: list[Target | Planted] = [
        *given.targets,
        *given.planted,
        *(Target(name=name) for name in chosen),
    ]
    misses, shared = {}, (given.sampling, given.per_period, text_traits)
    for word in words:
        name = Name(word.name, "planted" if isinstance(word, Planted) else "target")
        if miss := job.miss(
            out[name], shared, word, list(map(supplier.content, ingredients(word)))
        ):
            misses[word.name] = miss
    for target, sample in uses_of(
        [word for word in words if word.name in misses], supplier, language
    ):
        header = text_traits.model_copy(update={"matches": sample.matches, "copies": sample.copies})
        misses[target].fill(uses_table(sample.uses), header)
        job.report(f"{len(job.computed)} of {len(misses)} targets")
