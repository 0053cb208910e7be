"""Write the uses of a shard of pseudowords."""

from sensedrift.store.folders import Folder, Name, Out, ShardFilter
from sensedrift.store.frames import read_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.given import Sampling
from sensedrift.study.planning.plan import Plan
from sensedrift.text.gold.records import Pair
from sensedrift.text.language.text import Language
from sensedrift.text.sentences import Corpus
from sensedrift.uses.lexicon import pairs_for
from sensedrift.uses.pseudowords import pseudoword_uses
from sensedrift.uses.tables import Uses, UsesHeader, uses_table

TITLE = "Making pseudowords"


class Drawing(Settings):
    sampling: Sampling
    min_uses: int
    max_uses: int


class Given(Settings):
    drawing: Drawing
    pairs: list[Pair]
    count: int
    share: ShardFilter


def settings(plan: Plan, number: str) -> Given:
    own = plan.config.pseudowords
    assert own
    sampling = plan.sampling(plan.background_periods)
    return Given(
        drawing=Drawing(sampling=sampling, min_uses=own.min_uses, max_uses=own.max_uses),
        pairs=[Pair(*pair) for pair in plan.pairs],
        count=own.count,
        share=plan.share(number),
    )


def main(job: Job, given: Given, out: Out[Uses], corpus: Corpus, lexicon: Folder) -> None:
    drawing, sampling = given.drawing, given.drawing.sampling
    language, limits = (
        Language(*sampling.language),
        {"min_uses": drawing.min_uses, "seed": sampling.seed},
    )
    lemmas = read_frame(lexicon / "lemmas.parquet")
    misses = {
        pair: miss
        for pair in pairs_for(given.pairs, lemmas, language.code, count=given.count, **limits)
        if given.share.has(pair.name)
        and (miss := job.miss(out[Name(pair.name, "pseudoword")], drawing, corpus, pair))
    }
    for pair, uses, note in pseudoword_uses(
        list(misses), corpus.parts, sampling.periods, language, max_uses=drawing.max_uses, **limits
    ):
        misses[pair].fill(uses_table(uses), UsesHeader(note=note))
        job.report(f"{len(job.computed)} of {len(misses)} pairs")
