"""Sample targets' uses from a stored corpus, one part in memory at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sensedrift.config.sources import Target
from sensedrift.corpora.dates import Periods, period_of
from sensedrift.corpora.language import token_spans
from sensedrift.corpora.records import Date, Marked, Sentence, Use
from sensedrift.corpora.sentences import Sentences
from sensedrift.naming import stable_seed
from sensedrift.spelling import is_word
from sensedrift.uses.matching import Index, Positions, patterns
from sensedrift.uses.sampling import mix

_HIT = np.dtype([("lot", "u8"), ("part", "i4"), ("start", "i8"), ("length", "i4")])

# For a part: each name, with the first token and the length of its matches.
Finder = Callable[[Sentences], Iterator[tuple[str, Positions, Positions]]]


def find_uses(
    parts: list[Path], targets: list[Target], periods: Periods, *, per_period: int, seed: int
) -> Iterator[tuple[str, list[Use]]]:
    """Each target's name and uses, in order. They depend on no other target."""
    spellings = {target.name: patterns(target) for target in targets}
    words = {word for phrases in spellings.values() for phrase in phrases for word in phrase}

    def find(part: Sentences) -> Iterator[tuple[str, Positions, Positions]]:
        index = Index(part, words)
        for target in targets:
            yield target.name, *index.find(target, spellings[target.name])

    hits = _draw(parts if targets else [], find, periods, per_period, seed)
    batch = max(1, 100_000 // (per_period * len(periods)))  # Bounds the text held at once.
    for first in range(0, len(targets), batch):
        lemmas = {target.name: target.lemma for target in targets[first : first + batch]}
        yield from _fetch(parts, hits, lemmas).items()


def random_uses(parts: list[Path], periods: Periods, *, per_period: int, seed: int) -> list[Use]:
    """Uses of random words of four letters or more: a sample of the text itself."""

    def find(part: Sentences) -> Iterator[tuple[str, Positions, Positions]]:
        forms = part.types["form"].to_pylist()
        eligible = np.array([len(form) > 3 and is_word(form) for form in forms])
        starts = np.flatnonzero(eligible[part.tokens])
        yield "", starts, np.ones_like(starts)

    return _fetch(parts, _draw(parts, find, periods, per_period, seed), {"": ""})[""]


def _draw(
    parts: list[Path], find: Finder, periods: Periods, per_period: int, seed: int
) -> dict[str, dict[str, NDArray[np.void]]]:
    """For each name and period, the matches with the lowest lots."""
    hits: dict[str, dict[str, NDArray[np.void]]] = defaultdict(
        lambda: dict.fromkeys(periods, np.empty(0, _HIT))
    )
    for number, path in enumerate(parts):
        part = Sentences.load(path)
        origins = part.origins.to_pydict()
        dates = list(map(Date, origins["year"], origins["last_year"], origins["period"]))
        period = {date: period_of(date, periods) for date in set(dates)}
        within = {name: np.array([period[date] == name for date in dates]) for name in periods}
        documents = pd.util.hash_array(np.array(origins["document"], dtype=object))
        origin_of, offset_of = part.rows["origin"].to_numpy(), part.rows["offset"].to_numpy()

        for name, starts, lengths in find(part):
            sentence = part.sentence_at(starts)
            offsets = (offset_of[sentence] + starts - part.starts[sentence]).astype(np.uint64)
            found = np.empty(len(starts), _HIT)
            found["lot"] = mix(documents[origin_of[sentence]] + offsets)
            found["part"], found["start"], found["length"] = number, starts, lengths
            for period_name, kept in hits[name].items():
                new = found[within[period_name][origin_of[sentence]]]
                if len(new):
                    new["lot"] = mix(new["lot"] ^ np.uint64(stable_seed(seed, name, period_name)))
                    both = np.concatenate([kept, new])
                    hits[name][period_name] = both[np.argsort(both["lot"])[:per_period]]
    return hits


def _fetch(
    parts: list[Path], hits: dict[str, dict[str, NDArray[np.void]]], lemmas: dict[str, str]
) -> dict[str, list[Use]]:
    wanted = defaultdict(list)
    for name in lemmas:
        for period, kept in hits[name].items():
            for _, number, start, length in kept.tolist():
                wanted[number].append((name, period, start, length))
    uses: dict[str, list[Use]] = {name: [] for name in lemmas}
    for number, places in wanted.items():
        part = Sentences.load(parts[number])
        for name, period, start, length in places:
            index = int(part.sentence_at(start))
            first = start - int(part.starts[index])
            offset = part.rows["offset"][index].as_py() + first
            use = _use(part.sentence(index), first, first + length, offset, lemmas[name])
            uses[name].append(use.in_period(period))
    return uses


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
