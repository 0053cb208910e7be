"""A corpus's words by frequency, and the corpus as a stream of their ranks."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sensedrift.errors import InputError
from sensedrift.store.files import (
    Columns,
    piece_readers,
    read_header,
    read_table,
    write_pieces,
    write_table,
)
from sensedrift.text.dates import Periods
from sensedrift.text.sentences import Sentences, folded

BREAK = -1  # stands before, between and after the sentences of a stream
_BATCH = 16  # parts that share a look-up, because each look-up hashes the whole vocabulary
_RANKS = "ranks.parquet"

Ids = NDArray[np.int32]
Stream = NDArray[np.int32]


def word_keys(words: pa.Array) -> pa.Array:
    """Words as the vocabulary spells them: lower case, and null for punctuation."""
    return pc.if_else(pc.match_substring_regex(words, r"[\pL\pN]"), folded(words), None)


def build_vocabulary(
    parts: list[Path], folder: Path, *, level: str, within: Periods | None = None
) -> None:
    """Write `words.parquet`, and a stream for each part. `level` is "form" or "lemma"."""
    batches = [parts[first : first + _BATCH] for first in range(0, len(parts), _BATCH)]
    spellings, counts = pa.array([], pa.string()), np.zeros(0, np.int64)
    for batch in batches:
        spellings, types = _numbered(batch, level, spellings)
        counts = np.pad(counts, (0, len(spellings) - len(counts)))
        for part, numbers in zip(batch, types, strict=True):
            np.add.at(counts, numbers[_tokens(part, within)[0]], 1)

    keys = word_keys(spellings)
    words = pa.table({"word": keys, "n": counts}).drop_null().filter(pc.field("n") > 0)
    words = words.group_by("word").aggregate([("n", "sum")]).rename_columns({"n_sum": "count"})
    order = [("count", "descending"), ("word", "ascending")]
    words = words.select(["word", "count"]).sort_by(order)
    ranks = pc.index_in(keys, words["word"]).fill_null(-1).to_numpy()
    holding, sentences = np.zeros(len(words), np.int64), 0

    def ranked() -> Iterator[Columns]:
        nonlocal sentences
        for batch in batches:
            for part, numbers in zip(batch, _numbered(batch, level, spellings)[1], strict=True):
                tokens, lengths = _tokens(part, within)
                ids, sentence = ranks[numbers][tokens], np.repeat(np.arange(len(lengths)), lengths)
                ids, sentence = ids[ids >= 0], sentence[ids >= 0]
                pairs = np.sort(sentence << 32 | ids)
                np.add.at(holding, pairs[np.diff(pairs, prepend=-1) != 0] & 0xFFFFFFFF, 1)
                sentences += len(lengths)
                yield [as_stream(ids, sentence)]

    write_pieces(ranked(), folder / _RANKS, {"rank": "BYTE_STREAM_SPLIT"})
    words = words.append_column("sentences", pa.array(holding))
    write_table(words, folder / "words.parquet", sentences=sentences)


def _numbered(parts: list[Path], level: str, known: pa.Array) -> tuple[pa.Array, list[Ids]]:
    """The known spellings and then the new ones; and for each part, which of them each type has."""
    types = [read_table(part / "types.parquet", [level])[level].combine_chunks() for part in parts]
    encoded = pa.concat_arrays([known, *types]).dictionary_encode()
    ends = np.cumsum([len(known), *map(len, types)])
    return encoded.dictionary, np.split(encoded.indices.to_numpy(), ends)[1:-1]


def _tokens(part: Path, within: Periods | None) -> tuple[Ids, Ids]:
    """Each token's type and each sentence's length. A sentence outside the periods is empty."""
    tokens = read_table(part / "tokens.parquet")["type"].to_numpy()
    lengths = read_table(part / "sentences.parquet", ["length"])["length"].to_numpy()
    if not within:
        return tokens, lengths
    inside = Sentences.load(part).period_numbers(within) >= 0
    return tokens[np.repeat(inside, lengths)], lengths * inside


def as_stream(ids: Ids, sentence: NDArray[np.int64]) -> Stream:
    """Word ids with a `BREAK` around each sentence."""
    stream = np.full(len(ids) + sentence.max(initial=0) + 2, BREAK, dtype=np.int32)
    stream[np.arange(1, len(ids) + 1) + sentence] = ids
    return stream


def stream_readers(folder: Path) -> list[Callable[[], Stream]]:
    return [partial(lambda read: read()[0], read) for read in piece_readers(folder / _RANKS)]


def streams(folder: Path) -> Iterator[Stream]:
    return (read() for read in stream_readers(folder))


def frequent_words(folder: Path, *, vocabulary: int, min_count: int) -> pa.Table:
    """The top of the vocabulary. A word's row is its rank."""
    words = read_table(folder / "words.parquet").slice(0, vocabulary)
    words = words.filter(pc.field("count") >= min_count)
    if len(words) < 2:
        raise InputError(
            f"the text for type vectors has fewer than two words that occur {min_count} times. "
            "Lower the model's min_count, or name a larger corpus under reference."
        )
    return words


def inverse_document_frequency(folder: Path, words: pa.ChunkedArray) -> NDArray[np.float32]:
    """Each word's IDF, with sentences as documents. A word that the corpus lacks counts once."""
    known = read_table(folder / "words.parquet")
    seen = known["sentences"].take(pc.index_in(word_keys(words), known["word"])).fill_null(1)
    total = read_header(folder / "words.parquet")["sentences"]
    return np.asarray(np.log(total / seen.to_numpy()), dtype=np.float32)
