"""Write the uses of a shard of random words, whose scores show what ordinary drift is."""

from sensedrift.config.schema import USES_PER_PERIOD
from sensedrift.config.sources import Target
from sensedrift.store.folders import Files, Folder, Name, Role, placed
from sensedrift.store.frames import read_frame
from sensedrift.store.settings import Settings
from sensedrift.store.shards import ShardFilter
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Sampling
from sensedrift.study.planning.plan import Plan
from sensedrift.text.language.text import Language
from sensedrift.text.sentences import Corpus
from sensedrift.uses.documents import corpus_documents
from sensedrift.uses.lexicon import ordinary_words, random_words
from sensedrift.uses.search import find_uses
from sensedrift.uses.tables import Uses, UsesHeader, uses_table

TITLE = "Drawing random words"


class Drawing(Settings):
    sampling: Sampling
    period_names: list[str]  # of the data, for the corpus's
    per_period: int
    by_sentence: bool
    balance: str | None
    deal_by: str | None


class Given(Settings):
    drawing: Drawing
    count: int
    share: ShardFilter


def settings(plan: Plan, number: str) -> Given:
    drawing = Drawing(
        sampling=plan.sampling(plan.background_periods),
        period_names=list(plan.periods),
        per_period=plan.config.sample_size or USES_PER_PERIOD,
        by_sentence=plan.source(str(plan.background)).by_sentence,
        balance=plan.config.balance,
        deal_by=plan.config.deal_by,
    )
    return Given(drawing=drawing, count=plan.config.random_count, share=plan.share(number))


def main(store: Store, given: Given, corpus: Corpus, lexicon: Folder) -> Files:
    drawing, sampling = given.drawing, given.drawing.sampling
    periods, seed, language = sampling.periods, sampling.seed, Language(*sampling.language)
    words = ordinary_words(read_frame(lexicon / "lemmas.parquet"), language.code)
    entries = {
        word: store.entry(Uses, Name(f"{word} (random)", Role.RANDOM), main, drawing, corpus)
        for word in filter(given.share.has, random_words(words, count=given.count, seed=seed))
    }
    names = dict(zip(periods, drawing.period_names, strict=True))
    few, shuffled = corpus_documents(
        corpus.parts, periods, by_sentence=drawing.by_sentence, deal_by=drawing.deal_by
    )
    lacking = [Target(name=word) for word, entry in entries.items() if not entry.path]
    how = drawing.model_dump(include={"per_period", "balance"})
    samples = find_uses(corpus.parts, lacking, periods, language, seed=seed, **how)
    for word, (uses, matches, *_) in samples:
        header = UsesHeader(
            matches={names[period]: n for period, n in matches.items()},
            documents={names[period]: n for period, n in few.items()},
            shuffled=[names[period] for period in shuffled],
            deal_by=drawing.deal_by,
        )
        entries[word].fill(uses_table([u.in_period(names[str(u.period)]) for u in uses]), header)
    return placed(entry.file for entry in entries.values())
