"""The blocked, streamed PPMI and SVD against SciPy's in memory, on the State of the Union."""

import os
from functools import partial

import numpy as np
from common import processor, state_of_the_union, timed
from scipy.sparse import vstack
from scipy.sparse.linalg import svds

from sensedrift.models.type_vectors.blocks import Matrix
from sensedrift.models.type_vectors.cooccurrence import Tally, count_blocks
from sensedrift.models.type_vectors.ppmi import ppmi, ppmi_blocks
from sensedrift.models.type_vectors.svd import truncated_svd
from sensedrift.models.type_vectors.vocabulary import (
    build_vocabulary,
    frequent_words,
    stream_readers,
)

DIMENSIONS = 100
LIMITS = {"vocabulary": 100_000, "min_count": 5}


def main() -> None:
    with state_of_the_union() as (folder, parts):
        build_vocabulary(parts, folder, level="lemma")
        frequencies = frequent_words(folder, **LIMITS)["count"].to_numpy()
        rows = range(size := len(frequencies))
        counts = Tally(stream_readers(folder), frequencies, rows, window=20).block(rows)
        whole = ppmi(counts, counts.sum(axis=1), counts.sum(axis=0))

        count_blocks(folder, folder / "counts", window=20, memory_mb=10, **LIMITS)
        blocks = ppmi_blocks(Matrix([folder / "counts"]), alpha=1)
        pieces = [read() for read in blocks]
        if (vstack(pieces) != whole).nnz:
            raise SystemExit("The blocked matrix differs.")
        print(
            f"{processor()}; {size:,} words, {whole.nnz:,} cells, identical in {len(pieces)} blocks"
        )

        reduce = partial(truncated_svd, blocks, size, threads=os.cpu_count() or 1)
        reduce(1)  # Compiles, or loads the compiled code.
        (left, values), ours = timed(lambda: reduce(DIMENSIONS))
    (expected_left, expected, _), baseline = timed(lambda: svds(whole, DIMENSIONS, rng=0))
    error = np.abs(values / np.sort(expected)[::-1] - 1).max()
    overlap = np.square(left.T @ expected_left).sum() / DIMENSIONS
    print(f"svds {baseline:.1f} s, sensedrift {ours:.1f} s")
    print(f"singular values differ by at most {error:.4%}; the subspaces overlap by {overlap:.2%}")
    if error > 0.01:
        raise SystemExit("The singular values disagree.")


if __name__ == "__main__":
    main()
