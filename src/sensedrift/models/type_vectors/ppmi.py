"""Positive pointwise mutual information. It is computed as the counts are read, and not stored."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedrift.models.type_vectors.blocks import Blocks, Matrix

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]

_LOGS = np.log(np.arange(1024).clip(1))  # Nearly all counts are this small.


def ppmi(counts: csr_array, totals: Ints, column_totals: Ints, *, alpha: float = 1) -> csr_array:
    """`max(0, log(P(c | w) / Pα(c)))` for some rows, whose sums are `totals`."""
    rows, columns = np.log(np.maximum(totals, 1)), alpha * np.log(np.maximum(column_totals, 1))
    columns -= np.log(max(np.exp(columns[column_totals > 0]).sum(), 1))
    values = _weights(counts.indptr, counts.indices, counts.data, rows, columns)
    return csr_array((values, counts.indices, counts.indptr), counts.shape)


def ppmi_blocks(counts: Matrix, *, alpha: float) -> Blocks:
    """Readers of the blocks as PPMI. The counts are symmetric, so row sums are column sums."""

    def weighted(rows: range, read: Callable[[], csr_array]) -> csr_array:
        return ppmi(read(), counts.totals[rows], counts.totals, alpha=alpha)

    return [partial(weighted, rows, read) for rows, read in counts.blocks.items()]


@njit(cache=True, nogil=True)
def _weights(
    starts: Ints, columns: Ints, counts: Ints, of_row: Floats, of_column: Floats
) -> Floats:
    """Each count's logarithm, less those of its row and its column, and at least zero."""
    weights = np.empty(len(counts), np.float32)
    for row, row_log in enumerate(of_row):
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            count = counts[cell]
            log = _LOGS[count] if count < len(_LOGS) else np.log(count)
            weights[cell] = max(log - row_log - of_column[np.uint64(columns[cell])], 0.0)
    return weights
