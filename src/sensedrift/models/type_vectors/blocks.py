"""A square matrix of counts that lies on disk in blocks of rows.

A job's folder has `rows.parquet`, with each row's number of cells and its total, which are zero
for other jobs' rows. Its other files have a piece for each block, with the cells of row after row.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedrift.store.files import (
    Columns,
    piece_readers,
    read_header,
    read_table,
    write_pieces,
    write_table,
)

Blocks = Sequence[Callable[[], csr_array]]  # Each reads some rows, from the top down.

_ENCODINGS = dict.fromkeys(["column", "count"], "DELTA_BINARY_PACKED")


def write_blocks(folder: Path, edges: list[int], blocks: Iterable[csr_array]) -> None:
    """Write the blocks. Block `i` has the rows from `edges[i]` up to `edges[i + 1]`."""
    pieces = ([block.indices, block.data] for block in blocks)
    write_pieces(pieces, folder / f"cells-{edges[0]:08}.parquet", _ENCODINGS, edges=edges)


def write_rows(folder: Path, cells: NDArray[np.int64], totals: NDArray[np.int64]) -> None:
    write_table(pa.table({"cells": cells, "total": totals}), folder / "rows.parquet")


class Matrix:
    """The blocks of all jobs."""

    def __init__(self, folders: list[Path]) -> None:
        tables = [read_table(folder / "rows.parquet") for folder in folders]
        self._cells = np.sum([table["cells"].to_numpy() for table in tables], axis=0)
        self.totals = np.sum([table["total"].to_numpy() for table in tables], axis=0)
        self.blocks: dict[range, Callable[[], csr_array]] = {}
        files = [file for folder in folders for file in folder.glob("cells-*.parquet")]
        for file in sorted(files, key=lambda file: file.name):
            spans = (range(*pair) for pair in pairwise(read_header(file)["edges"]))
            for span, read in zip(spans, piece_readers(file), strict=True):
                self.blocks[span] = partial(self._block, span, read)

    def _block(self, rows: range, read: Callable[[], Columns]) -> csr_array:
        columns, counts = read()
        return from_cells(counts, columns, self._cells[rows], len(self._cells))

    def __iter__(self) -> Iterator[tuple[int, csr_array]]:
        """Each block with its first row."""
        return ((rows.start, read()) for rows, read in self.blocks.items())

    def in_key(self) -> list[str]:
        """Digests of the counts, which are the same however the matrix is cut."""
        columns, counts = hashlib.sha256(), hashlib.sha256()
        for _, block in self:
            columns.update(block.indices.data)
            counts.update(block.data.data)
        return [state.hexdigest() for state in (hashlib.sha256(self._cells.data), columns, counts)]


def from_cells(
    values: NDArray[np.number], columns: NDArray[np.int32], cells: NDArray[np.int64], size: int
) -> csr_array:
    """A block, where `cells` says how many each row has. The arrays are not copied."""
    starts = np.append(0, np.cumsum(cells)).astype(np.int32)
    return csr_array((values, columns, starts), (len(cells), size))
