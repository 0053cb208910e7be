"""Positive pointwise mutual information."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedrift.type_vectors.blocks import read_blocks, write_block


def ppmi(counts: csr_array, totals: NDArray[np.int64], *, alpha: float = 1) -> csr_array:
    """`max(0, log(P(c | w) / Pα(c)))` for some rows. `totals` are all rows' column sums."""
    smoothed = totals.astype(np.float64) ** alpha
    ratio = counts.data / (smoothed / max(smoothed.sum(), 1))[counts.indices]
    ratio /= np.repeat(counts.sum(axis=1, dtype=np.int64), np.diff(counts.indptr))
    values = np.log(np.maximum(ratio, 1, out=ratio), out=ratio).astype(np.float32)
    block = csr_array((values, counts.indices.copy(), counts.indptr.copy()), counts.shape)
    block.eliminate_zeros()
    return block


def ppmi_blocks(counts: Path, all_counts: list[Path], folder: Path, *, alpha: float) -> None:
    """Weight one counting job's blocks. The counts are symmetric, so row sums are column sums."""
    totals = np.sum([np.load(job / "totals.npy") for job in all_counts], axis=0)
    for first_row, block in read_blocks([counts], len(totals)):
        write_block(folder, first_row, ppmi(block, totals, alpha=alpha))
