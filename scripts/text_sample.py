"""Write uses of random words, whose vectors are the yardstick for standardising."""

import pyarrow as pa

from sensedrift.store.folders import Files, Name, Role, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.text.dates import Periods
from sensedrift.text.sentences import Corpus
from sensedrift.uses.search import random_uses
from sensedrift.uses.tables import Uses, UsesHeader, uses_table

TITLE = "Sampling the text"
SAMPLE_USES = 500  # A dimension's spread is then known to about 3%.


class Given(Settings):
    periods: Periods
    seed: int


def settings(plan: Plan) -> Given:
    return Given(periods=plan.periods, seed=plan.config.seed)


def main(store: Store, given: Given, corpus: Corpus) -> Files:
    return placed([store.cached(Uses, Name("", Role.SAMPLE), sample, given, corpus)])


def sample(given: Given, corpus: Corpus) -> tuple[pa.Table, UsesHeader]:
    per_period = SAMPLE_USES // len(given.periods)
    uses = random_uses(corpus.parts, given.periods, per_period=per_period, seed=given.seed)
    return uses_table(uses), UsesHeader()
