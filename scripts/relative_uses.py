"""Write the uses of the relatives of a shard's compounds."""

from sensedrift.store.folders import Files, Folder, Name, Role, placed
from sensedrift.store.settings import Settings
from sensedrift.store.shards import ShardFilter
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Sampling
from sensedrift.study.planning.plan import Plan
from sensedrift.text.language.text import Language
from sensedrift.text.sentences import Corpus
from sensedrift.uses.relatives import read_relatives, relative_uses
from sensedrift.uses.tables import Uses, UsesHeader, uses_table

TITLE = "Finding the relatives' uses"


class Given(Settings):
    sampling: Sampling
    period_names: list[str]  # of the data, for the corpus's
    share: ShardFilter


def settings(plan: Plan, number: str) -> Given:
    sampling = plan.sampling(plan.background_periods)
    return Given(sampling=sampling, period_names=list(plan.periods), share=plan.share(number))


def main(store: Store, given: Given, corpus: Corpus, families: Folder) -> Files:
    sampling, content = given.sampling, (given.sampling, given.period_names, corpus)
    entries = [
        (word, store.entry(Uses, Name(word.name, Role(word.setting)), main, content, word))
        for word in read_relatives(families.path)
        if given.share.has(word.compound.name)
    ]
    lacking = [(word, entry) for word, entry in entries if not entry.path]
    names = dict(zip(sampling.periods, given.period_names, strict=True))
    wanted, language = [word for word, _ in lacking], Language(*sampling.language)
    samples = relative_uses(wanted, corpus.parts, sampling.periods, language, sampling.seed)
    for (_, entry), uses in zip(store.each(lacking), samples, strict=True):
        entry.fill(uses_table([u.in_period(names[str(u.period)]) for u in uses]), UsesHeader())
    return placed(entry.file for _, entry in entries)
