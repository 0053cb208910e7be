"""The vocabulary's sample, and its vectors. Both come in blocks, each a few seconds' reading."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from sensedrift.marked import Wanted
from sensedrift.models.vectors import Vectors, present, unit
from sensedrift.store.folders import File, Folder, Header, Name, Role
from sensedrift.store.frames import read_frame, write_frame

WORDS = "words.parquet"
LOTS = "lots.parquet"  # For each word and period, how many uses are `read`, and their last `lot`.

_BLOCK_USES = 3000
_KEPT = ["word", "period", "document"]


class Block(File[Header]):
    """A row for each use, in the text's order."""

    def wanted(self) -> list[Wanted]:
        wanted = list[Wanted]()
        rows = self.table(["text", "start", "end", "lemma"]).to_pydict().values()
        for text, start, end, lemma in zip(*rows, strict=True):
            if not wanted or wanted[-1].text != text or wanted[-1].spans[-1][0] >= start:
                wanted.append(Wanted(text, [], []))
            wanted[-1].spans.append((start, end))
            wanted[-1].lemmas.append(lemma)
        return wanted

    def with_vectors(self, vectors: Vectors) -> pa.Table:
        """Swap the text for the vectors. Half precision keeps a cosine's first three digits."""
        has = present(vectors[:, 0])
        values = unit(vectors[has]).astype(np.float16).ravel()
        column = pa.FixedSizeListArray.from_arrays(values, vectors[0].size)
        return self.table(_KEPT).filter(has).append_column("vectors", column)


class VocabularySample(Folder):
    def words(self) -> pd.DataFrame:
        return read_frame(self / WORDS)

    def lots(self) -> pd.DataFrame:
        return read_frame(self / LOTS)

    def blocks(self) -> list[Block]:
        return self.within("blocks", Block)


def write_blocks(uses: Iterator[pd.DataFrame], folder: Path) -> None:
    """Write the uses in blocks. A large corpus has few in each part, so a block can span many."""
    number, rest = 0, list[pd.DataFrame]()

    def write(block: pd.DataFrame) -> None:
        name = Name(f"block {number:06}", Role.SAMPLE)
        columns = [*_KEPT, "text", "start", "end", "lemma"]
        write_frame(block[columns], folder / "blocks" / name.file, **name._asdict())

    for part in uses:
        waiting = pd.concat([*rest, part])
        while len(waiting) > _BLOCK_USES:
            write(waiting[:_BLOCK_USES])
            number, waiting = number + 1, waiting[_BLOCK_USES:]
        rest = [waiting]
    for block in rest:
        write(block)


class BlockVectors(File[Header]):
    """Each use's own and masked vector, in one row."""


class Read(NamedTuple):
    """A word's uses."""

    vectors: Vectors  # uses × own or masked × dimensions
    periods: NDArray[np.integer]
    documents: NDArray[np.integer]


class _ByWord(Sequence[Read]):
    def __init__(self, file: IO[bytes], blocks: list[BlockVectors], words: int) -> None:
        uses = pd.concat(block.table(_KEPT).to_pandas() for block in blocks)
        order = np.argsort(uses["word"].to_numpy(), kind="stable")
        self._file, self._periods = file, uses["period"].to_numpy()[order]
        self._documents = uses["document"].to_numpy()[order]
        self._starts = uses["word"].to_numpy()[order].searchsorted(np.arange(words + 1))
        places = iter(np.argsort(order).tolist())
        for block in blocks:
            column = block.table(["vectors"])["vectors"].combine_chunks()
            self._size = column.type.list_size
            for row in column.flatten().to_numpy().reshape(-1, self._size):
                file.seek(next(places) * row.nbytes)
                file.write(row.tobytes())

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, word: Any) -> Any:
        first, stop = self._starts[word], self._starts[word + 1]
        self._file.seek(2 * first * self._size)
        values = np.frombuffer(self._file.read(2 * (stop - first) * self._size), np.float16)
        vectors = values.reshape(-1, 2, self._size // 2).astype(np.float32)
        return Read(vectors, self._periods[first:stop], self._documents[first:stop])


@contextmanager
def by_word(blocks: list[BlockVectors], words: int) -> Iterator[Sequence[Read]]:
    """The vectors, sorted on disk, so that memory holds one word's at a time."""
    with TemporaryFile() as file:
        yield _ByWord(file, blocks, words)
