"""Type vectors on disk. They are memory-mapped, so a job reads only the rows that it needs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from sensedrift.spelling import fold
from sensedrift.store.files import read_table, write_table


def write_type_vectors(folder: Path, words: Sequence[str], vectors: NDArray[np.float32]) -> None:
    """Store the rows at unit length. `vectors` is scaled in place, because it can be large."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    np.divide(vectors, lengths, out=vectors, where=lengths > 0)
    save_type_vectors(folder, words, vectors)


def save_type_vectors(folder: Path, words: Sequence[str], vectors: NDArray[np.floating]) -> None:
    np.save(folder / "vectors.npy", vectors)
    write_table(pa.table({"word": pa.array(words, pa.string())}), folder / "words.parquet")


class TypeVectors:
    def __init__(self, words: pa.ChunkedArray, vectors: NDArray[np.float32]) -> None:
        self.words, self.vectors = words, vectors
        self._index = pd.Index(words.to_pylist(), dtype=object)

    @classmethod
    def load(cls, folder: Path) -> "TypeVectors":
        words = read_table(folder / "words.parquet")["word"]
        return cls(words, np.load(folder / "vectors.npy", mmap_mode="r"))

    def rows(self, words: list[str]) -> NDArray[np.intp]:
        """Each word's row, as written or else in lower case, and -1 for an unknown word."""
        exact, folded = (
            self._index.get_indexer(pd.Index(spelled, dtype=object))
            for spelled in (words, list(map(fold, words)))
        )
        return np.where(exact >= 0, exact, folded)
