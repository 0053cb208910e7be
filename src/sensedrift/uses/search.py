"""Sample targets' uses from a stored corpus, one part in memory at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensedrift.config.sources import Target
from sensedrift.naming import stable_seed
from sensedrift.spelling import is_word
from sensedrift.text.dates import Periods
from sensedrift.text.language.text import Language
from sensedrift.text.records import Use
from sensedrift.text.sentences import Sentences
from sensedrift.uses.balance import Cell, by_period, common_mix, in_mix, left_out, quotas
from sensedrift.uses.finding import Finder, finder, use_at
from sensedrift.uses.matching import Positions
from sensedrift.uses.repeats import first_distinct
from sensedrift.uses.sampling import Sample, mix, sentence_lots

_HIT = np.dtype([("lot", "u8"), ("part", "i4"), ("start", "i8"), ("length", "i4")])

Hits = dict[Cell, NDArray[np.void]]  # in the order of their lots

_SPARE = 8  # times as many lots are drawn, to take the places of copies
_SPENT = np.uint64(2**63)  # The lots from this one on are of uses that discovery read.
_USES_AT_ONCE = 100_000  # Bounds the text that is held.


class Search(NamedTuple):
    target: Target
    limits: dict[str, int]  # by period
    outside: Target | None = None  # Matches within this word do not count.
    spent: dict[str, int] = {}  # By period, the last lot of the sentences that discovery read.
    enough: int = 0  # other uses in a period, to do without those


class _Sample(NamedTuple):
    name: str
    limits: dict[str, int]
    spent: dict[str, int]


def find_uses(
    parts: list[Path],
    targets: list[Target],
    periods: Periods,
    language: Language,
    *,
    per_period: int,
    seed: int,
    spent: dict[str, dict[str, int]] | None = None,
    enough: int = 0,
    balance: str | None = None,
) -> Iterator[tuple[str, Sample]]:
    """Each target's name and uses, in order. They depend on no other target."""
    limits, spent = dict.fromkeys(periods, per_period), spent or {}
    searches = [Search(t, limits, None, spent.get(t.name, {}), enough) for t in targets]
    samples = run_searches(parts, searches, periods, language, seed=seed, balance=balance)
    return zip((target.name for target in targets), samples, strict=True)


def run_searches(
    parts: list[Path],
    searches: list[Search],
    periods: Periods,
    language: Language,
    *,
    seed: int,
    balance: str | None = None,
) -> Iterator[Sample]:
    find = finder([(search.target, search.outside) for search in searches], language)
    samples = [
        _Sample(s.target.name, {p: _SPARE * n for p, n in s.limits.items()}, s.spent)
        for s in searches
    ]
    hits, matches = _draw(parts if searches else [], find, samples, periods, seed, balance)
    most = max((sum(search.limits.values()) for search in searches), default=0)
    batch = max(1, _USES_AT_ONCE // max(1, most))
    for first in range(0, len(searches), batch):
        span = slice(first, first + batch)
        distinct = _distinct(parts, hits[span], matches[span], searches[span])
        for sample, counts in zip(distinct, matches[span], strict=True):
            yield sample._replace(matches=dict.fromkeys(periods, 0) | by_period(counts))


def _distinct(
    parts: list[Path], hits: list[Hits], matches: list[Counter[Cell]], searches: list[Search]
) -> Iterator[Sample]:
    """Each sample, as yet without its matches. Few need more than their first lots."""
    chosen: list[dict[Cell, tuple[list[Use], int]]] = [{} for _ in hits]
    spent = set[tuple[str, str]]()  # targets and ids
    mixes = list(map(common_mix, matches))
    todo = list(map(quotas, matches, mixes, (search.limits for search in searches)))
    for reach in (1.25, _SPARE):
        wanted = [
            {cell: by_cell[cell][: int(reach * limit) + 2] for cell, limit in left.items()}
            for by_cell, left in zip(hits, todo, strict=True)
        ]
        fetched = _fetch(parts, wanted, [search.target.lemma for search in searches])
        rows = zip(fetched, hits, searches, mixes, chosen, todo, strict=True)
        for uses, lots, search, shares, by_cell, left in rows:
            for cell, drawn in uses.items():
                kept, repeats = first_distinct(drawn, left[cell])
                if len(kept) == left[cell] or len(drawn) == len(lots[cell]):
                    del left[cell]
                if cell.period in search.spent:
                    read = drawn[(lots[cell]["lot"] < _SPENT).sum() :]
                    spent |= {(search.target.name, use.id) for use in read}
                    fresh = [use for use in kept if (search.target.name, use.id) not in spent]
                    kept = fresh if len(fresh) >= search.enough * shares[cell.value] else kept
                by_cell[cell] = kept, repeats
    for by_cell, counts, shares, search in zip(chosen, matches, mixes, searches, strict=True):
        sample = in_mix({cell: uses for cell, (uses, _) in by_cell.items()}, shares, search.limits)
        copies = by_period({cell: copies for cell, (_, copies) in by_cell.items()})
        reused = Counter(str(use.period) for use in sample if (search.target.name, use.id) in spent)
        yield Sample(sample, {}, dict(copies), dict(reused), left_out(counts, shares))


def random_uses(parts: list[Path], periods: Periods, *, per_period: int, seed: int) -> list[Use]:
    """Uses of random words of four letters or more: a sample of the text itself."""

    def find(part: Sentences) -> Iterator[tuple[Positions, Positions]]:
        forms = part.types["form"].to_pylist()
        eligible = np.array([len(form) > 3 and is_word(form) for form in forms])
        starts = np.flatnonzero(eligible[part.tokens])
        yield starts, np.ones_like(starts)

    sample = _Sample("", dict.fromkeys(periods, per_period), {})
    hits, _ = _draw(parts, find, [sample], periods, seed, None)
    return [use for uses in _fetch(parts, hits, [""])[0].values() for use in uses]


def _draw(
    parts: list[Path],
    find: Finder,
    samples: list[_Sample],
    periods: Periods,
    seed: int,
    balance: str | None,
) -> tuple[list[Hits], list[Counter[Cell]]]:
    """For each sample, the matches with the lowest lots, and how many in all.

    Uses that discovery read to choose a word would flatter its test, so they come last.
    """
    matches = [Counter[Cell]() for _ in samples]
    hits: list[Hits] = [{} for _ in samples]
    names = list(periods)
    for number, path in enumerate(parts):
        part = Sentences.load(path)
        value_number, values = part.value_numbers(balance)
        cell_number = part.period_numbers(periods) * len(values) + value_number
        lots = sentence_lots(part, seed) if any(sample.spent for sample in samples) else None
        rows = zip(samples, hits, matches, find(part), strict=True)
        for (name, limits, spent), kept, counts, (starts, lengths) in rows:
            in_cell, matched = cell_number[part.sentence_at(starts)], np.empty(len(starts), _HIT)
            matched["lot"] = mix(np.add(*part.places(starts)))
            matched["part"], matched["start"], matched["length"] = number, starts, lengths
            for index in np.unique(in_cell[in_cell >= 0]):
                cell = Cell(period := names[index // len(values)], values[index % len(values)])
                counts[cell] += len(new := matched[in_cell == index])
                new["lot"] = mix(new["lot"] ^ np.uint64(stable_seed(seed, name, period)))
                if lots is not None and period in spent:
                    read = lots[part.sentence_at(new["start"])] <= np.uint64(spent[period])
                    new["lot"] = (new["lot"] >> np.uint64(1)) | (_SPENT * read)
                merged = np.concatenate([kept.get(cell, new[:0]), new])
                kept[cell] = merged[np.argsort(merged["lot"])[: limits[period]]]
    return hits, matches


def _fetch(parts: list[Path], hits: list[Hits], lemmas: list[str]) -> list[dict[Cell, list[Use]]]:
    """Each cell's uses, in the order of their lots."""
    wanted = defaultdict(list)
    for which, by_cell in enumerate(hits):
        for cell, kept in by_cell.items():
            for rank, (_, number, start, length) in enumerate(kept.tolist()):
                wanted[number].append((which, cell, rank, start, length))
    uses: list[dict[Cell, dict[int, Use]]] = [{cell: {} for cell in cells} for cells in hits]
    for number, places in wanted.items():
        part = Sentences.load(parts[number])
        for which, cell, rank, start, length in places:
            use = use_at(part, start, length, lemmas[which])
            uses[which][cell][rank] = use.in_period(cell.period)
    return [{cell: [at[n] for n in sorted(at)] for cell, at in cells.items()} for cells in uses]
