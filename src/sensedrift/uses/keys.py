"""The match keys of a part's types, and a stored index of them, which spares most searches."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sensedrift.store.files import read_table, write_table
from sensedrift.text.language.letters import match_key
from sensedrift.text.sentences import Sentences

KEYED = ("form", "lemma")
_OF_BYTE = np.array([pow(3, 7 + byte, 2**16 + 1) % 2**16 for byte in range(256)], np.uint16)


def write_index(part: Path, code: str) -> None:
    """Store a hash of each type's keys in a language."""
    types = read_table(part / "types.parquet", list(KEYED))
    hashes = {column: _hashed(match_keys(types[column], code)) for column in KEYED}
    write_table(pa.table(hashes), _index_in(part, code))


def likely_types(part: Sentences, keys: Collection[str], code: str) -> NDArray[np.int64]:
    """List the types that may have one of the keys. Without an index, that is all."""
    if not (part.folder and (index := _index_in(part.folder, code)).exists()):
        return np.arange(len(part.types))
    is_wanted = np.zeros(2**16, bool)
    is_wanted[_hashed(pa.array(keys, pa.string()))] = True
    forms, lemmas = (is_wanted[column.to_numpy()] for column in read_table(index).columns)
    return np.flatnonzero(forms | lemmas)


def match_keys(words: pa.ChunkedArray, code: str) -> pa.Array:
    """Compute each word's match key. Most need no more than Arrow's lower case."""
    words = words.combine_chunks()
    odd = pc.match_substring_regex(words, _odd_character(code))
    keys = pa.array([match_key(word, code) for word in words.filter(odd).to_pylist()], pa.string())
    return pc.replace_with_mask(pc.utf8_lower(words), odd, keys)


@cache
def _odd_character(code: str) -> str:
    """A pattern for all but ASCII and the European letters whose key is just their lower case."""
    known = [char for char in map(chr, range(0x500)) if char.isascii() or char.isalpha()]
    simple = (
        rf"\x{{{ord(char):x}}}"
        for char, lower in zip(known, pc.utf8_lower(pa.array(known)).to_pylist(), strict=True)
        # Some rules hold only at the end of a word that is not ASCII.
        if match_key(char, code) == lower and match_key(f"字{char}", code) == f"字{lower}"
    )
    return f"[^{''.join(simple)}]"


def _hashed(keys: pa.Array) -> NDArray[np.uint16]:
    """Sum a number for each of a key's bytes. Anagrams collide, which costs only time."""
    _, offsets, text = keys.buffers()
    edges = np.frombuffer(offsets, np.int32)[keys.offset :][: len(keys) + 1]
    sums = np.cumsum(_OF_BYTE[np.frombuffer(text or b"", np.uint8)], dtype=np.uint16)
    return np.diff(np.insert(sums, 0, 0)[edges])


def _index_in(part: Path, code: str) -> Path:
    return part / f"keys-{code}.parquet"
