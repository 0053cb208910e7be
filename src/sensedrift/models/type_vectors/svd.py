"""Truncated SVD of a matrix that is streamed in blocks of rows.

This is block Lanczos on AᵀA with full reorthogonalisation. It needs far fewer passes over the
matrix than ARPACK or the power method, which matters when each pass reads it from disk.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh, qr
from threadpoolctl import threadpool_limits

from sensedrift.models.type_vectors.blocks import Blocks
from sensedrift.models.type_vectors.blocks import Matrix as Counts
from sensedrift.models.type_vectors.lanes import lanczos_width
from sensedrift.models.type_vectors.ppmi import ppmi_blocks
from sensedrift.models.type_vectors.products import gram_product, product

Matrix = NDArray[np.float32]

_TOLERANCE = 2e-3  # Stop once a pass moves no singular value by more than this share.


def ppmi_svd(
    counts: Counts, size: int, dimensions: int, *, alpha: float, gamma: float, **solver: Any
) -> Matrix:
    """Reduce the counts' PPMI to U·Σ^gamma. `solver` has the options of `truncated_svd`."""
    left, values = truncated_svd(ppmi_blocks(counts, alpha=alpha), size, dimensions, **solver)
    return left * values**gamma


def truncated_svd(
    blocks: Blocks,
    size: int,
    dimensions: int,
    *,
    seed: int = 0,
    threads: int = 1,
    progress: Callable[[int], None] = lambda passes: None,
) -> tuple[Matrix, Matrix]:
    """U and the singular values, largest first. A matrix of lower rank gives fewer."""
    width = lanczos_width(dimensions)
    most = 20 * width
    with threadpool_limits(1):
        if size <= most:
            dense = np.vstack([read().toarray() for read in blocks])
            left, values, _ = np.linalg.svd(dense.astype(np.float64), full_matrices=False)
            left, values = left[:, :dimensions], values[:dimensions]
        else:
            right, values = _lanczos(blocks, size, dimensions, width, most, seed, threads, progress)
            left = product(blocks, right, threads) / np.maximum(values, 1e-20)
    keep = values > 1e-3 * values[0]
    return left[:, keep].astype(np.float32), values[keep].astype(np.float32)


def _lanczos(
    blocks: Blocks,
    size: int,
    dimensions: int,
    width: int,
    most: int,
    seed: int,
    threads: int,
    progress: Callable[[int], None],
) -> tuple[Matrix, Matrix]:
    basis = np.empty((most, size), np.float32)  # Orthonormal rows; unused ones cost no memory.
    gram = np.zeros((most, most))
    fresh = np.random.default_rng(seed).standard_normal((size, width), np.float32)
    before = np.zeros(dimensions)
    for filled in range(width, most + 1, width):
        known, new = basis[: filled - width], slice(filled - width, filled)
        for _ in range(2):  # Twice is enough to undo rounding.
            fresh = qr(fresh - known.T @ (known @ fresh), mode="economic")[0]
        basis[new] = fresh.T
        fresh = gram_product(blocks, fresh, threads)
        gram[:filled, new] = basis[:filled] @ fresh
        progress(filled // width)
        if filled >= dimensions:
            top = [filled - dimensions, filled - 1]
            squares, mix = eigh(gram[:filled, :filled], lower=False, subset_by_index=top)
            values = np.sqrt(np.maximum(squares[::-1], 0))
            if np.all(values - before <= _TOLERANCE * values):
                break
            before = values
    return basis[:filled].T @ mix[:, ::-1].astype(np.float32), values.astype(np.float32)
