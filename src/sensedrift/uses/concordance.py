"""Every occurrence of any word, to count, filter, search and sort without a model."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sensedrift.config.sources import Target
from sensedrift.store.files import read_table
from sensedrift.text.dates import Periods
from sensedrift.text.language.text import Language
from sensedrift.text.language.tokens import tokenize
from sensedrift.text.records import Sentence, Token, Use
from sensedrift.text.sentences import Sentences, collect, origin_periods
from sensedrift.uses.finding import finder, use_at
from sensedrift.uses.matching import Positions
from sensedrift.uses.occurrences import places_of

T = TypeVar("T")
_SORTED_BY = 3  # words
_SIZES = pa.schema(
    {"year": pa.int32(), "period": pa.string(), "tokens": pa.int64(), "documents": pa.int64()}
)


@dataclass(eq=False)
class Parts:
    """A corpus's parts, with a row for each of their origins."""

    parts: Sequence[Path | Sentences]
    periods: Periods
    threads: int = 1

    def load(self, number: int) -> Sentences:
        return Sentences.load(part) if isinstance(part := self.parts[number], Path) else part

    def each(self, work: Callable[[int], T], numbers: Sequence[int] | None = None) -> list[T]:
        """Work on some parts or all. The first goes alone, since it may load a dictionary."""
        numbers = range(len(self.parts)) if numbers is None else numbers
        with ThreadPoolExecutor(self.threads) as pool:
            return [*map(work, numbers[:1]), *pool.map(work, numbers[1:])]

    @cached_property
    def origins(self) -> pd.DataFrame:
        """Each has its `part`, its `tokens`, and the number of its period or -1."""

        def of_part(number: int) -> pd.DataFrame:
            if isinstance(part := self.parts[number], Path):
                origins = read_table(part / "origins.parquet")
                rows = read_table(part / "sentences.parquet", ["origin", "length"])
            else:
                origins, rows = part.origins, part.rows
            tokens = np.bincount(rows["origin"], rows["length"], len(origins)).astype(int)
            periods = origin_periods(origins, self.periods)
            return origins.to_pandas().assign(part=number, tokens=tokens, period=periods)

        return pd.concat(self.each(of_part), ignore_index=True)

    @cached_property
    def first_origins(self) -> Positions:
        return np.searchsorted(self.origins["part"], range(len(self.parts)))

    @cached_property
    def by_date(self) -> Positions:
        """Each origin's place in time."""
        return np.argsort(np.lexsort([self.origins["period"], self.origins["year"].fillna(1e9)]))


def text_sizes(texts: Iterable[Parts]) -> pa.Table:
    """Count the `tokens` and `documents` in each `year` and `period`, one text after another."""
    frames = []
    for text in texts:
        origins = text.origins
        frame = origins[["year", "tokens"]].assign(
            period=origins["period"].map(dict(enumerate(text.periods))).astype("str"),
            document=pd.util.hash_array(origins["document"].to_numpy(object)),
        )
        frames.append(frame[frame["tokens"] > 0])
    if not frames:
        return _SIZES.empty_table()
    by_date = pd.concat(frames).groupby(["year", "period"], dropna=False, as_index=False)
    sizes = by_date.agg(tokens=("tokens", "sum"), documents=("document", "nunique"))
    return pa.Table.from_pandas(sizes, _SIZES, preserve_index=False).replace_schema_metadata()


class _Hits(NamedTuple):
    """The matches in one part."""

    starts: Positions
    lengths: Positions
    sentences: Positions
    origins: Positions  # the rows of `Parts.origins`
    forms: Positions
    spellings: list[str]  # of the forms

    @classmethod
    def of(cls, part: Sentences, starts: Positions, lengths: Positions, first_origin: int) -> Self:
        sentences, tokens = part.sentence_at(starts), np.zeros(len(starts), np.int64)
        for n in range(lengths.max(initial=0)):
            longer = lengths > n
            tokens[longer] = tokens[longer] * 1_000_003 + part.tokens[starts[longer] + n] + 1
        forms, distinct = pd.factorize(tokens)
        examples = np.empty(len(distinct), int)
        examples[forms] = np.arange(len(forms))
        spans = (part.tokens[starts[n] : starts[n] + lengths[n]] for n in examples)
        spellings = [" ".join(part.types["form"].take(span).to_pylist()) for span in spans]
        origins = part.rows["origin"].to_numpy()[sentences] + first_origin
        columns = starts, lengths, sentences, origins, forms
        return cls._make([*(column.astype(np.int32) for column in columns), spellings])


class Concordance:
    """A row for each occurrence, in the order of the text."""

    def __init__(self, text: Parts, hits: list[_Hits], lemma: str, passed_over: int = 0) -> None:
        """`passed_over` counts the tokens that are spelled as the word, and have another lemma."""
        self.text, self._hits, self._lemma, self.passed_over = text, hits, lemma, passed_over
        self._ends = np.cumsum([len(found.starts) for found in hits])
        self.origins = np.concatenate([found.origins for found in hits])
        self.spellings = sorted({spelling for found in hits for spelling in found.spellings})
        numbers = {spelling: number for number, spelling in enumerate(self.spellings)}
        self.forms = np.concatenate(
            [np.array([numbers[s] for s in h.spellings], np.int32)[h.forms] for h in hits]
        )

    @classmethod
    def find(cls, text: Parts, target: Target, language: Language) -> "Concordance":
        spelled = [(Target(name=target.name, forms=[target.name]), target)] * target.is_bare
        find, firsts = finder([(target, None), *spelled], language), text.first_origins

        def search(number: int) -> tuple[_Hits, int]:
            (starts, lengths), *others = find(part := text.load(number))
            return _Hits.of(part, starts, lengths, firsts[number]), sum(len(s) for s, _ in others)

        hits, passed_over = zip(*text.each(search), strict=True)
        return cls(text, list(hits), target.lemma, sum(passed_over))

    def __len__(self) -> int:
        return len(self.origins)

    def uses(self, rows: Positions) -> list[Use]:
        periods = [*self.text.periods, None]

        def fetch(part: Sentences, hits: _Hits, at: Positions) -> list[Use]:
            spans = zip(hits.starts[at].tolist(), hits.lengths[at].tolist(), strict=True)
            return [use_at(part, start, length, self._lemma) for start, length in spans]

        fetched = (use for uses in self._by_part(np.sort(rows), fetch) for use in uses)
        by_row, period = dict(zip(np.sort(rows), fetched, strict=True)), self.text.origins["period"]
        return [by_row[row].in_period(periods[period[self.origins[row]]]) for row in rows]

    def looked_up(self, by_id: Mapping[str, int]) -> Positions:
        """Give each row the number that its use's id has, or -1."""

        def places(part: Sentences, hits: _Hits, at: Positions) -> np.ndarray:
            return np.asarray(np.add(*part.places(hits.starts[at].astype(np.int64))))

        every = np.concatenate([places_of([]), *self._by_part(np.arange(len(self)), places)])
        found = pd.Index(places_of(list(by_id))).get_indexer(every)
        return np.array([*by_id.values(), -1])[found]

    def containing(self, rows: Positions, search: str) -> Positions:
        """Keep the rows whose sentence or source has the search, as a report's page reads it."""
        (typed,), letters = _plain(pa.array([search])).to_pylist(), r"[\pL\pN'-]*"
        alternatives = filter(None, (text.strip(" *") for text in typed.split("|")))
        pattern = "|".join(letters.join(map(re.escape, re.split(r"\*+", a))) for a in alternatives)

        def holds(part: Sentences, hits: _Hits, at: Positions) -> np.ndarray:
            sentences, of_rows = np.unique(hits.sentences[at], return_inverse=True)
            texts = pc.match_substring_regex(_plain(part.texts_of(sentences)), pattern)
            return np.asarray(texts)[of_rows]

        origins = self.text.origins
        years = origins["year"].astype("Int64").astype("str").fillna("")
        sources = pa.array(origins["citation"] + ", " + years + ", " + origins["document"])
        in_source = np.asarray(pc.match_substring_regex(_plain(sources), pattern))
        in_text = np.concatenate([in_source[:0], *self._by_part(rows, holds)])
        return rows[in_text | in_source[self.origins[rows]]]

    def sorted(self, rows: Positions, order: str) -> Positions:
        """Sort by `date`, or by the words to the `left` or the `right`."""
        if order == "date" or not len(rows):
            return rows[np.argsort(self.text.by_date[self.origins[rows]], kind="stable")]

        def keys(part: Sentences, hits: _Hits, at: Positions) -> pa.Array:
            forms = _plain(part.types["form"].combine_chunks())
            is_word = np.asarray(pc.match_substring_regex(forms, r"[\pL\pN]"))
            words, sentences = np.flatnonzero(is_word[part.tokens]), hits.sentences[at]
            step, edges = (-1, hits.starts) if order == "left" else (1, hits.starts + hits.lengths)
            nearest, columns = words.searchsorted(edges[at]) - (step < 0), []
            for n in range(_SORTED_BY):
                places = np.append(words, -1)[(nearest + step * n).clip(-1, len(words))]
                outside = part.sentence_at(places) != sentences
                columns.append(forms.take(pa.array(part.tokens[places], mask=outside)))
            return pc.binary_join_element_wise(*columns, " ", null_handling="replace")

        return rows[np.asarray(pc.sort_indices(pa.chunked_array(self._by_part(rows, keys))))]

    def _by_part(
        self, rows: Positions, work: Callable[[Sentences, _Hits, Positions], T]
    ) -> list[T]:
        """Work on the ascending rows, in each part that has any."""
        groups = np.split(rows, rows.searchsorted(self._ends[:-1]))

        def in_part(number: int) -> T:
            hits = self._hits[number]
            first = self._ends[number] - len(hits.starts)
            return work(self.text.load(number), hits, groups[number] - first)

        return self.text.each(in_part, [n for n, group in enumerate(groups) if len(group)])


class OfReadyMade(Concordance):
    """The same for a word's ready-made uses, of which it needs at least one."""

    def __init__(self, uses: list[Use], periods: Periods) -> None:
        self._uses, sentences = uses, [_as_sentence(use) for use in uses]
        text, hits = Parts(list(collect(s for s, _ in sentences)), periods), []
        offsets = (offset for _, offset in sentences)
        for number, first in enumerate(text.first_origins):
            part = text.load(number)
            starts = part.starts[:-1] + np.fromiter(offsets, np.int64, len(part.rows))
            hits.append(_Hits.of(part, starts, np.ones_like(starts), first))
        super().__init__(text, hits, "")

    def uses(self, rows: Positions) -> list[Use]:
        return [self._uses[row] for row in rows]

    def looked_up(self, by_id: Mapping[str, int]) -> Positions:
        return np.array([by_id.get(use.id, -1) for use in self._uses])


def _as_sentence(use: Use) -> tuple[Sentence, int]:
    """Give a use's whole text with the tokens nearest to its word, and that word's place."""
    left, right = tokenize(use.token.left)[-20:], tokenize(use.token.right)[:20]
    tokens = [Token(form, "") for form in (*left, use.token.word, *right)]
    return Sentence(use.origin, tokens, use.token.text), len(left)


def _plain(texts: pa.Array) -> pa.Array:
    """Take away letter case, accents, and the shapes of quotation marks and spaces."""
    texts = pc.utf8_lower(pc.utf8_normalize(texts, "NFD"))
    for pattern, plain in (r"\pM", ""), ("[‘’ʼ]", "'"), ("[“”„]", '"'), (r"\s\s+|[^\S ]", " "):
        texts = pc.replace_substring_regex(texts, pattern, plain)
    return texts
