"""Sample targets' uses from a stored corpus, one part in memory at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensedrift.corpora.dates import Periods
from sensedrift.corpora.sentences import Sentences
from sensedrift.language.text import Language
from sensedrift.language.tokens import token_spans
from sensedrift.naming import stable_seed
from sensedrift.records import Marked, Sample, Sentence, Use
from sensedrift.sections.sources import Target
from sensedrift.spelling import is_word
from sensedrift.uses.matching import Index, Positions, patterns
from sensedrift.uses.repeats import first_distinct
from sensedrift.uses.sampling import mix, sentence_lots

_HIT = np.dtype([("lot", "u8"), ("part", "i4"), ("start", "i8"), ("length", "i4")])

Hits = dict[str, NDArray[np.void]]  # by period
# For a part: the first token and the length of each search's matches.
Finder = Callable[[Sentences], Iterator[tuple[Positions, Positions]]]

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
) -> Iterator[tuple[str, Sample]]:
    """Each target's name and uses, in order. They depend on no other target."""
    limits, spent = dict.fromkeys(periods, per_period), spent or {}
    searches = [
        Search(target, limits, None, spent.get(target.name, {}), enough) for target in targets
    ]
    found = run_searches(parts, searches, periods, language, seed=seed)
    return zip((target.name for target in targets), found, strict=True)


def run_searches(
    parts: list[Path], searches: list[Search], periods: Periods, language: Language, *, seed: int
) -> Iterator[Sample]:
    spellings = [[(t, patterns(t)) for t in (s.target, s.outside) if t] for s in searches]
    words = {word for both in spellings for _, phrases in both for p in phrases for word in p}

    def find(part: Sentences) -> Iterator[tuple[Positions, Positions]]:
        index = Index(part, words, language)
        for own, *outside in spellings:
            starts, lengths = index.find(*own)
            for first, length in (index.find(*other) for other in outside):
                covered = [first[length > n] + n for n in range(length.max(initial=1))]
                free = ~np.isin(starts, np.concatenate(covered))
                starts, lengths = starts[free], lengths[free]
            yield starts, lengths

    samples = [
        _Sample(s.target.name, {p: _SPARE * n for p, n in s.limits.items()}, s.spent)
        for s in searches
    ]
    hits, matches = _draw(parts if searches else [], find, samples, periods, seed)
    most = max((sum(search.limits.values()) for search in searches), default=0)
    batch = max(1, _USES_AT_ONCE // max(1, most))
    for first in range(0, len(searches), batch):
        some = slice(first, first + batch)
        found = _distinct(parts, hits[some], searches[some])
        yield from (
            Sample(uses, n, copies) for (uses, copies), n in zip(found, matches[some], strict=True)
        )


def _distinct(
    parts: list[Path], hits: list[Hits], searches: list[Search]
) -> Iterator[tuple[list[Use], dict[str, int]]]:
    """Each sample, and the copies that it passed over. Few need more than their first lots."""
    chosen: list[dict[str, tuple[list[Use], int]]] = [{} for _ in hits]
    todo = [{period: len(own) for period, own in by_period.items()} for by_period in hits]
    for reach in (1.25, _SPARE):
        wanted = [
            {period: own[period][: int(reach * search.limits[period]) + 2] for period in left}
            for own, search, left in zip(hits, searches, todo, strict=True)
        ]
        fetched = _fetch(parts, wanted, [search.target.lemma for search in searches])
        every = zip(fetched, wanted, searches, chosen, todo, strict=True)
        for uses, lots, search, own, left in every:
            for period in list(left):
                drawn = [use for use in uses if use.period == period]
                kept, repeats = first_distinct(drawn, limit := search.limits[period])
                if len(kept) == limit or len(drawn) == left[period]:
                    del left[period]
                if period in search.spent:
                    unread = {use.id for use in drawn[: (lots[period]["lot"] < _SPENT).sum()]}
                    others = [use for use in kept if use.id in unread]
                    kept = others if len(others) >= search.enough else kept
                own[period] = kept, repeats
    for own in chosen:
        copies = {period: count for period, (_, count) in own.items() if count}
        yield [use for uses, _ in own.values() for use in uses], copies


def random_uses(parts: list[Path], periods: Periods, *, per_period: int, seed: int) -> list[Use]:
    """Uses of random words of four letters or more: a sample of the text itself."""

    def find(part: Sentences) -> Iterator[tuple[Positions, Positions]]:
        forms = part.types["form"].to_pylist()
        eligible = np.array([len(form) > 3 and is_word(form) for form in forms])
        starts = np.flatnonzero(eligible[part.tokens])
        yield starts, np.ones_like(starts)

    hits, _ = _draw(
        parts, find, [_Sample("", dict.fromkeys(periods, per_period), {})], periods, seed
    )
    return _fetch(parts, hits, [""])[0]


def _draw(
    parts: list[Path],
    find: Finder,
    samples: list[_Sample],
    periods: Periods,
    seed: int,
) -> tuple[list[Hits], list[dict[str, int]]]:
    """For each sample, the matches with the lowest lots, and how many in all.

    Uses that chose a word would flatter its test. So they come last.
    """
    matches = [dict.fromkeys(periods, 0) for _ in samples]
    hits = [dict.fromkeys(periods, np.empty(0, _HIT)) for _ in samples]
    for number, path in enumerate(parts):
        part = Sentences.load(path)
        period_number = part.period_numbers(periods)
        lots = sentence_lots(part, seed) if any(sample.spent for sample in samples) else None
        every = zip(samples, hits, matches, find(part), strict=True)
        for (name, limits, spent), kept, counts, (starts, lengths) in every:
            in_period, found = period_number[part.sentence_at(starts)], np.empty(len(starts), _HIT)
            found["lot"] = mix(np.add(*part.places(starts)))
            found["part"], found["start"], found["length"] = number, starts, lengths
            for index, period in enumerate(periods):
                if len(new := found[in_period == index]):
                    counts[period] += len(new)
                    new["lot"] = mix(new["lot"] ^ np.uint64(stable_seed(seed, name, period)))
                    if lots is not None and period in spent:
                        read = lots[part.sentence_at(new["start"])] <= np.uint64(spent[period])
                        new["lot"] = (new["lot"] >> np.uint64(1)) | (_SPENT * read)
                    both = np.concatenate([kept[period], new])
                    kept[period] = both[np.argsort(both["lot"])[: limits[period]]]
    return hits, matches


def _fetch(parts: list[Path], hits: list[Hits], lemmas: list[str]) -> list[list[Use]]:
    """The uses in the order of their lots."""
    wanted = defaultdict(list)
    for which, by_period in enumerate(hits):
        for period, kept in by_period.items():
            for lot, number, start, length in kept.tolist():
                wanted[number].append((which, lot, period, start, length))
    uses: list[list[tuple[int, Use]]] = [[] for _ in hits]
    for number, places in wanted.items():
        part = Sentences.load(parts[number])
        for which, lot, period, start, length in places:
            index = int(part.sentence_at(start))
            first = start - int(part.starts[index])
            offset = part.rows["offset"][index].as_py() + first
            use = _use(part.sentence(index), first, first + length, offset, lemmas[which])
            uses[which].append((lot, use.in_period(period)))
    return [[use for _, use in sorted(own, key=lambda pair: pair[0])] for own in uses]


def _use(sentence: Sentence, first: int, stop: int, offset: int, lemma: str) -> Use:
    """Without a `lemma`, the token keeps its own."""
    forms = [token.form for token in sentence.tokens]
    lemmas = [token.lemma for token in sentence.tokens]
    lemma = lemma or lemmas[first] or forms[first]
    if sentence.text is None:
        word = " ".join(filter(None, forms[first:stop])) or lemma
        token = Marked.between(forms[:first], word, forms[stop:])
    else:
        spans = token_spans(sentence.text, forms[:stop])
        token = Marked(sentence.text, spans[first][0], spans[-1][1])
    in_lemmas = Marked.between(lemmas[:first], lemma, lemmas[stop:])
    tags = [other.pos for other in sentence.tokens[:first] + sentence.tokens[stop:]]
    names = tags.count("name") if any(tags) else None
    return Use(
        f"{sentence.origin.document}#{offset}", sentence.origin, token, in_lemmas, names=names
    )
