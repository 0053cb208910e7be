"""What a period's text consists of, where that is only a few documents."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from sensedrift.text.dates import Periods, period_of
from sensedrift.text.language.letters import is_letters
from sensedrift.text.records import Origin, Use
from sensedrift.text.sentences import Sentences, origins_in, tokens_in

MIN_DOCUMENTS = 4  # in a period. Three and three can be dealt in 10 ways, so p is at least .1.

_FEW = 10
_RARE = 0.02  # of the sentences have such a word, at most
_COHESION = 1.5  # Shuffled text has 1, and novels and speeches about 3 to 8.
_ENOUGH = 20  # words that neighbours would share by chance
_CORPUS_FILE = re.compile(r"(?i)\S*[ck]orpus\S*|corpus \w")


def with_few_documents(
    origins: Iterable[Origin], periods: Periods, deal_by: str | None = None
) -> dict[str, int]:
    """The number of documents in each period that has under ten."""
    documents: dict[str, set[str]] = {period: set() for period in periods}
    for origin in origins:
        if period := period_of(origin.date, periods):
            documents[period].add(origin.unit(deal_by))
        if all(len(names) >= _FEW for names in documents.values()):
            break
    return {period: len(names) for period, names in documents.items() if len(names) < _FEW}


def corpus_documents(
    parts: list[Path], periods: Periods, *, by_sentence: bool, deal_by: str | None = None
) -> tuple[dict[str, int], list[str]]:
    """The periods `with_few_documents`, and those that are one file of shuffled sentences.

    A file that comes `by_sentence` is taken for shuffled unless it shows that it is not.
    """
    few = with_few_documents(
        (origin for part in parts for origin in origins_in(part)), periods, deal_by
    )
    shuffled = []
    for name in (name for name, documents in few.items() if documents == 1 and not deal_by):
        period = {name: periods[name]}
        part = Sentences.load(next(part for part in parts if tokens_in(part, period)[0]))
        shared, by_chance = _shared_by_neighbours(part, part.period_numbers(period) == 0)
        runs_on = shared > _COHESION * by_chance + 2 * by_chance**0.5
        if not runs_on and (by_sentence or by_chance >= _ENOUGH):
            shuffled.append(name)
    return few, shuffled


def ready_made_documents(
    uses: list[Use], periods: Periods, deal_by: str | None = None
) -> tuple[dict[str, int], list[str]]:
    """The periods `with_few_documents`, and those whose uses name none, or only their corpus."""
    named: dict[str, set[str]] = {}
    for use in uses:
        if period := period_of(use.origin.date, periods):
            is_named = bool(use.has_document or use.origin.value(deal_by))
            named.setdefault(period, set()).update([use.origin.unit(deal_by)] * is_named)
    few_names = (p for p in periods if p in named and len(named[p]) < MIN_DOCUMENTS)
    unnamed = [p for p in few_names if all(map(_CORPUS_FILE.fullmatch, named[p]))]
    return with_few_documents((use.origin for use in uses), periods, deal_by), unnamed


def _shared_by_neighbours(part: Sentences, chosen: np.ndarray) -> tuple[float, float]:
    """How many rare words a sentence shares with the next, and would in a random order."""
    from scipy.sparse import csr_array  # `check` seldom needs it.

    is_word = part.types["form"].to_pandas().map(is_letters).to_numpy(float)
    shape = len(part.rows), len(part.types)
    has = csr_array((is_word[part.tokens], part.tokens, part.starts), shape, copy=True)[chosen] > 0
    n, sentences = has.shape[0], has.sum(axis=0)
    rare = sentences <= _RARE * n
    shared = has[1:].multiply(has[:-1]).sum(axis=0)
    return float(shared[rare].sum()), float((sentences * (sentences - 1.0))[rare].sum() / n)
