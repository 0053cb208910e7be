"""Write the uses of a shard of pseudowords."""

from sensedrift.store.folders import Files, Folder, Name, Role, placed
from sensedrift.store.frames import read_frame
from sensedrift.store.settings import Settings
from sensedrift.store.shards import ShardFilter
from sensedrift.store.store import Store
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
    keys = plan.config.pseudowords
    assert keys
    drawing = Drawing.pick(keys, sampling=plan.sampling(plan.background_periods))
    pairs = [Pair(*pair) for pair in plan.pairs]
    return Given(drawing=drawing, pairs=pairs, count=keys.count, share=plan.share(number))


def main(store: Store, given: Given, corpus: Corpus, lexicon: Folder) -> Files:
    drawing, sampling = given.drawing, given.drawing.sampling
    language, lemmas = Language(*sampling.language), read_frame(lexicon / "lemmas.parquet")
    limits = {"min_uses": drawing.min_uses, "seed": sampling.seed}
    entries = {
        pair: store.entry(Uses, Name(pair.name, Role.PSEUDOWORD), main, drawing, corpus, pair)
        for pair in pairs_for(given.pairs, lemmas, language.code, count=given.count, **limits)
        if given.share.has(pair.name)
    }
    lacking = [pair for pair, entry in entries.items() if not entry.path]
    for pair, uses, note in pseudoword_uses(
        lacking, corpus.parts, sampling.periods, language, max_uses=drawing.max_uses, **limits
    ):
        entries[pair].fill(uses_table(uses), UsesHeader(note=note))
        store.report(f"{len(store.computed)} of {len(lacking)} pairs")
    return placed(entry.file for entry in entries.values())
