"""Products of a streamed sparse matrix with dense vectors.

Every sum runs over the rows or the columns in their order, so neither the threads nor the cuts
between blocks change a bit of it.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedrift.models.type_vectors.blocks import Blocks
from sensedrift.models.type_vectors.lanes import LANES
from sensedrift.models.type_vectors.sweeping import sweep

Dense = NDArray[np.float32]
Ints = NDArray[np.integer]
Multiplied = tuple[csr_array, Dense]  # a block, and that times the vectors

_RUN = 128  # A tile is so wide that a row has this many cells in it, on average.
_CACHE_LINE = 64  # bytes


def product(blocks: Blocks, vectors: Dense, threads: int) -> Dense:
    """Multiply A, the matrix in `blocks`, by the vectors."""
    rows: list[Dense] = []
    sweep(_multiplied(blocks, vectors), [lambda piece: rows.append(piece[1])], threads)
    return np.vstack(rows)[:, : vectors.shape[1]]


def gram_product(blocks: Blocks, vectors: Dense, threads: int) -> Dense:
    """AᵀA times the vectors, in one pass over A. Each worker sums `LANES` of them."""

    def add(first: int, total: Dense, piece: Multiplied) -> None:
        block, rows = piece
        lanes = _aligned(rows[:, first : first + LANES])
        _multiply(block.indptr, block.indices, block.data, lanes, total, transposed=True)

    totals = {first: _zeros(len(vectors), LANES) for first in range(0, vectors.shape[1], LANES)}
    sweep(_multiplied(blocks, vectors), [partial(add, *pair) for pair in totals.items()], threads)
    return np.hstack(list(totals.values()))[:, : vectors.shape[1]]


def _multiplied(blocks: Blocks, vectors: Dense) -> list[Callable[[], Multiplied]]:
    def multiply(read: Callable[[], csr_array]) -> Multiplied:
        block = read()
        rows = _zeros(block.shape[0], aligned.shape[1])
        _multiply(block.indptr, block.indices, block.data, rows, aligned, transposed=False)
        return block, rows

    aligned = _aligned(vectors)
    return [partial(multiply, read) for read in blocks]


def _aligned(vectors: Dense) -> Dense:
    """A copy, with zeros up to a multiple of `LANES`."""
    rows, width = vectors.shape
    copy = _zeros(rows, width + -width % LANES)
    copy[:, :width] = vectors
    return copy


def _zeros(rows: int, width: int) -> Dense:
    """A matrix of zeros that starts where a cache line does."""
    raw = np.zeros(4 * rows * width + _CACHE_LINE, np.uint8)
    return np.ndarray((rows, width), np.float32, raw, -raw.ctypes.data % _CACHE_LINE)


@njit(cache=True, nogil=True, fastmath={"contract"})
def _multiply(
    starts: Ints, columns: Ints, values: Dense, by_row: Dense, by_column: Dense, transposed: bool
) -> None:
    """`by_row += A @ by_column`, or else `by_column += Aᵀ @ by_row`. A's columns are sorted.

    A tile of columns is finished before the next, so that its part of `by_column` stays in the
    processor's cache. Unsigned indices spare numba its check for negative ones.
    """
    tile = _RUN * len(by_row) * len(by_column) // max(len(values), 1)
    width, reached = np.uint64(by_row.shape[1]), starts[:-1].astype(np.uint64)
    row_values, column_values = by_row.reshape(-1), by_column.reshape(-1)
    for limit in range(tile, len(by_column) + tile, tile):
        for row in range(len(reached)):
            cell, end, row_at = reached[row], np.uint64(starts[row + 1]), np.uint64(row) * width
            while cell < end and columns[cell] < limit:
                column_at, value = np.uint64(columns[cell]) * width, values[cell]
                if transposed:
                    for lane in range(width):
                        column_values[column_at + lane] += value * row_values[row_at + lane]
                else:
                    for lane in range(width):
                        row_values[row_at + lane] += value * column_values[column_at + lane]
                cell += np.uint64(1)
            reached[row] = cell
