"""Write the uses of the relatives of a shard's compounds."""

from sensedrift.store.folders import Folder, Name, Out, ShardFilter
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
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
    return Given(
        sampling=plan.sampling(plan.background_periods),
        period_names=list(plan.periods),
        share=plan.share(number),
    )


def main(job: Job, given: Given, out: Out[Uses], corpus: Corpus, families: Folder) -> None:
    sampling, content = given.sampling, (given.sampling, given.period_names, corpus)
    misses = [
        (own, miss)
        for own in read_relatives(families.path)
        if given.share.has(own.compound.name)
        and (miss := job.miss(out[Name(own.name, own.setting)], content, own))
    ]
    names = dict(zip(sampling.periods, given.period_names, strict=True))
    wanted, language = [own for own, _ in misses], Language(*sampling.language)
    found = relative_uses(wanted, corpus.parts, sampling.periods, language, sampling.seed)
    for (_, miss), uses in zip(job.each(misses), found, strict=True):
        miss.fill(uses_table([use.in_period(names[str(use.period)]) for use in uses]), UsesHeader())
