"""Count each lemma of the corpus in each period."""

from pathlib import Path

from sensedrift.store.folders import Folder
from sensedrift.store.frames import write_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.text.dates import Periods
from sensedrift.text.sentences import Corpus
from sensedrift.uses.lexicon import count_lemmas

TITLE = "Counting lemmas"


class Given(Settings):
    periods: Periods


def settings(plan: Plan) -> Given:
    return Given(periods=plan.background_periods)


def main(store: Store, given: Given, corpus: Corpus) -> Folder:
    return store.folder(build, given, corpus)


def build(folder: Path, given: Given, corpus: Corpus) -> None:
    write_frame(count_lemmas(corpus.parts, given.periods), folder / "lemmas.parquet")
