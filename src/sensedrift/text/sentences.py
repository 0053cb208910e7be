"""The sentence table that every reader yields, and its form on disk."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from operator import itemgetter
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sensedrift.store.files import read_table, write_table
from sensedrift.store.folders import Folder
from sensedrift.text.dates import Periods, period_of
from sensedrift.text.language.tokens import token_spans
from sensedrift.text.records import Date, Origin, Sentence, Token

PART_TOKENS = 2_000_000
MAX_SENTENCE_TOKENS = 1000  # Longer ones are cut into pieces of this length.

_TYPES = pa.schema(dict.fromkeys(Token._fields, pa.string()))
_ORIGINS = pa.schema(
    {
        "document": pa.string(),
        "year": pa.int32(),
        "last_year": pa.int32(),
        "period": pa.string(),
        "metadata": pa.string(),
        "citation": pa.string(),
    }
)
ROWS = pa.schema(
    {"origin": pa.int32(), "length": pa.int32(), "text": pa.string(), "after_gap": pa.bool_()}
)


@dataclass(frozen=True)
class Sentences:
    """A part of a corpus, small enough for memory.

    Each distinct token is spelled out once, so that later stages work on integers.
    """

    types: pa.Table  # form, lemma, pos
    tokens: NDArray[np.int32]  # for each token, its row of `types`
    origins: pa.Table  # document, year, last_year, period, metadata, citation
    rows: pa.Table  # for each sentence, the `ROWS`; once stored, its offset in place of its text
    folder: Path | None = None  # where it is stored

    @cached_property
    def texts(self) -> pa.ChunkedArray:
        """Each sentence's text, if it has one. A search seldom needs it, so it is read late."""
        rows = read_table(self.folder / "sentences.parquet", ["text"]) if self.folder else self.rows
        return rows["text"]

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """The first token of each sentence, and then the number of tokens."""
        return np.concatenate([[0], np.cumsum(self.rows["length"].to_numpy(), dtype=np.int64)])

    def sentence_at(self, positions: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.searchsorted(self.starts, positions, side="right") - 1

    def places(self, positions: NDArray[np.int64]) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
        """A hash of each token's document, and its offset there. No order of input changes them."""
        sentence = self.sentence_at(positions)
        offsets = self.rows["offset"].to_numpy()[sentence] + positions - self.starts[sentence]
        return self._documents[sentence], offsets.astype(np.uint64)

    @cached_property
    def _documents(self) -> NDArray[np.uint64]:
        names = np.array(self.origins["document"].to_pylist(), dtype=object)
        return np.asarray(pd.util.hash_array(names)[self.rows["origin"].to_numpy()])

    def period_numbers(self, periods: Periods) -> NDArray[np.int64]:
        """For each sentence, which of the periods it lies in, or -1."""
        return origin_periods(self.origins, periods)[self.rows["origin"].to_numpy()]

    def value_numbers(self, column: str | None) -> tuple[NDArray[np.intp], list[str]]:
        """For each sentence, which of a metadata column's values it has. And those values."""
        stored = self.origins["metadata"].to_pylist()
        values = np.array([Origin("", metadata=cell).value(column) for cell in stored], object)
        numbers, distinct = pd.factorize(values)
        return numbers[self.rows["origin"].to_numpy()], list(distinct)

    def sentence(self, index: int) -> Sentence:
        row = self.rows.slice(index, 1).to_pylist()[0]
        origin = _origin(*self.origins.slice(row["origin"], 1).to_pylist()[0].values())
        types = self.types.take(self.tokens[self.starts[index] : self.starts[index + 1]])
        tokens = list(map(Token, *types.to_pydict().values()))
        return Sentence(origin, tokens, self.texts[index].as_py(), row["after_gap"])

    def around(self, index: int) -> tuple[str, str]:
        """The sentences before and after one. Each is "" at a document's end, or at a gap."""
        before = self.text(index - 1) if self._runs_on[index] else ""
        after = self.text(index + 1) if self._runs_on[index + 1] else ""
        if not index and (last := self._stored_beside(-1)) and last._goes_on_in(self):
            before = last.text(len(last.rows) - 1)
        is_last = index == len(self.rows) - 1
        if is_last and (following := self._stored_beside(1)) and self._goes_on_in(following):
            after = following.text(0)
        return before, after

    def _stored_beside(self, step: int) -> Self | None:
        if not self.folder:
            return None
        folder = _part_folder(self.folder.parent, int(self.folder.name.split("-")[1]) + step)
        return self.load(folder) if folder.exists() else None

    def _goes_on_in(self, following: Self) -> bool:
        first = following.sentence(0)
        return not first.after_gap and first.origin == self.sentence(len(self.rows) - 1).origin

    def text(self, index: int) -> str:
        if (text := self.texts[index].as_py()) is not None:
            return str(text)
        forms = self.types["form"].take(self.tokens[self.starts[index] : self.starts[index + 1]])
        return " ".join(filter(None, forms.to_pylist()))

    def texts_of(self, indices: NDArray[np.int64]) -> pa.Array:
        """The same for many sentences."""
        texts = self.texts.take(indices).combine_chunks()
        if not texts.null_count:
            return texts
        tokens = pa.LargeListArray.from_arrays(self.starts, self.tokens).take(indices)
        forms = self.types["form"].combine_chunks().take(tokens.values)
        return pc.coalesce(texts, pc.binary_join(tokens.from_arrays(tokens.offsets, forms), " "))

    @cached_property
    def _runs_on(self) -> NDArray[np.bool_]:
        """For each sentence, and then for the part's end, whether it goes on from the last."""
        same = np.diff(self.rows["origin"].to_numpy(), prepend=-1) == 0
        return np.append(same & ~self.rows["after_gap"].to_numpy(), False)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            types=read_table(folder / "types.parquet"),
            tokens=read_table(folder / "tokens.parquet")["type"].to_numpy(),
            origins=read_table(folder / "origins.parquet"),
            rows=read_table(
                folder / "sentences.parquet", ["origin", "length", "after_gap", "offset"]
            ),
            folder=folder,
        )


def folded(words: pa.Array) -> pa.Array:
    """Forms or lemmas as they are compared: in lower case, with straight apostrophes."""
    return pc.replace_substring(pc.utf8_lower(words), "’", "'")


def origin_table(origins: Iterable[Origin]) -> pa.Table:
    rows = [(origin.document, *origin.date, *origin[2:]) for origin in origins]
    return _table(rows, _ORIGINS)


def origins_in(part: Path) -> Iterator[Origin]:
    rows = zip(*read_table(part / "origins.parquet").to_pydict().values(), strict=True)
    return (_origin(*row) for row in rows)


def documents_in(part: Path) -> list[str]:
    return list(read_table(part / "origins.parquet", ["document"])["document"].to_pylist())


def _origin(*row: Any) -> Origin:
    return Origin(row[0], Date(*row[1:4]), *row[4:])


def tokens_in(part: Path, periods: Periods) -> NDArray[np.int64]:
    """Count a stored part's tokens in each period. Its text is not read."""
    rows = read_table(part / "sentences.parquet", ["origin", "length"])
    period = origin_periods(read_table(part / "origins.parquet"), periods)[rows["origin"]]
    return np.bincount(period + 1, rows["length"], len(periods) + 1)[1:].astype(np.int64)


def origin_periods(origins: pa.Table, periods: Periods) -> NDArray[np.int64]:
    """For each origin, which of the periods it lies in, or -1."""
    dates = list(map(Date, *origins.select(Date._fields).to_pydict().values()))
    numbers: dict[str | None, int] = {name: number for number, name in enumerate(periods)}
    of_date = {date: numbers.get(period_of(date, periods), -1) for date in set(dates)}
    return np.array([of_date[date] for date in dates])


def _table(rows: Sequence[tuple[object, ...]], schema: pa.Schema) -> pa.Table:
    return pa.table([list(map(itemgetter(i), rows)) for i in range(len(schema))], schema=schema)


def collect(sentences: Iterable[Sentence]) -> Iterator[Sentences]:
    """Pack a stream of sentences into parts."""
    stream = (piece for sentence in sentences for piece in _pieces(sentence))
    while True:
        types: dict[Token, int] = defaultdict(count().__next__)
        origins: dict[Origin, int] = defaultdict(count().__next__)
        tokens, rows = array("i"), []
        for origin, words, text, after_gap in stream:
            tokens.extend(map(types.__getitem__, words))
            rows.append((origins[origin], len(words), text, after_gap))
            if len(tokens) >= PART_TOKENS:
                break
        if not rows:
            return
        yield Sentences(
            _table(list(types), _TYPES),
            np.asarray(tokens, dtype=np.int32),
            origin_table(origins),
            _table(rows, ROWS),
        )


def after_a_gap(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Mark the first of the sentences as not going on from what was read before them."""
    for number, sentence in enumerate(sentence for sentence in sentences if sentence.tokens):
        yield sentence if number else sentence._replace(after_gap=True)


def _pieces(sentence: Sentence) -> Iterator[Sentence]:
    """The sentence, or nothing if it is empty, or its pieces if it is too long."""
    origin, tokens, text, after_gap = sentence
    if len(tokens) > MAX_SENTENCE_TOKENS:
        spans = token_spans(text, [token.form for token in tokens]) if text else []
        for first in range(0, len(tokens), MAX_SENTENCE_TOKENS):
            piece = slice(first, first + MAX_SENTENCE_TOKENS)
            excerpt = text and text[spans[first][0] : spans[piece][-1][1]]
            yield Sentence(origin, tokens[piece], excerpt, after_gap and not first)
    elif tokens:
        yield sentence


def write_parts(parts: Iterable[Sentences], folder: Path) -> Iterator[int]:
    """Store each part, with its sentences' token offsets in their documents. Yield its tokens."""
    seen: Counter[str] = Counter()
    for number, part in enumerate(parts):
        documents = part.origins["document"].to_pylist()
        offsets = []
        origins, lengths = part.rows["origin"].to_pylist(), part.rows["length"].to_pylist()
        for origin, length in zip(origins, lengths, strict=True):
            offsets.append(seen[documents[origin]])
            seen[documents[origin]] += length
        tables = {
            "types": part.types,
            "tokens": pa.table({"type": part.tokens}),
            "origins": part.origins,
            "sentences": part.rows.append_column("offset", pa.array(offsets, pa.int64())),
        }
        for name, table in tables.items():
            write_table(table, _part_folder(folder, number) / f"{name}.parquet")
        yield len(part.tokens)


def _part_folder(folder: Path, number: int) -> Path:
    return folder / f"part-{number:06}"


def part_folders(corpus: Iterable[Path]) -> list[Path]:
    """The stored parts in the folders that ingest wrote."""
    return [part for folder in corpus for part in sorted(folder.glob("part-*"))]


class Corpus(list[Folder]):
    """The folders that ingest wrote."""

    @property
    def parts(self) -> list[Path]:
        return part_folders(folder.path for folder in self)
