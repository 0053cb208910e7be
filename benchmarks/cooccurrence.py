"""Counting at window 20 against a dictionary loop, on the State of the Union's lemmas."""

import os
from collections import defaultdict
from functools import partial

import numpy as np
from common import processor, state_of_the_union, timed
from scipy.sparse import csr_array

from sensedrift.models.type_vectors.cooccurrence import Tally
from sensedrift.models.type_vectors.vocabulary import BREAK, build_vocabulary, streams
from sensedrift.store.files import read_table

WINDOW = 20


def dictionary_loop(sentences: list[list[int]]) -> dict[tuple[int, int], int]:
    counts: dict[tuple[int, int], int] = defaultdict(int)
    for sentence in sentences:
        for i, word in enumerate(sentence):
            for other in sentence[max(0, i - WINDOW) : i] + sentence[i + 1 : i + WINDOW + 1]:
                counts[word, other] += 1
    return counts


def main() -> None:
    with state_of_the_union() as (folder, parts):
        build_vocabulary(parts, folder, level="lemma")
        stream = np.concatenate(list(streams(folder)))
        frequencies = read_table(folder / "words.parquet")["count"].to_numpy()
    # Both sides start from word ids in memory, and end with counts in memory.
    sentences = [run[1:].tolist() for run in np.split(stream, np.flatnonzero(stream == BREAK))]
    threads, size = os.cpu_count() or 1, len(frequencies)

    def count(threads: int) -> csr_array:
        return Tally([lambda: stream], frequencies, range(size), WINDOW, threads).block(range(size))

    count(1)  # Compiles, or loads the compiled code.

    expected, baseline = timed(lambda: dictionary_loop(sentences))
    print(f"{processor()}; {(stream != BREAK).sum():,} tokens, {size:,} words, window {WINDOW}")
    print(f"dictionary loop {baseline:.1f} s")
    for n in sorted({1, threads}):
        matrix, ours = timed(partial(count, n), 5)
        print(f"sensedrift on {n} threads {ours:.3f} s: {baseline / ours:.0f} times as fast")
        if dict(matrix.todok().items()) != expected:
            raise SystemExit("The counts differ.")
    print(f"all {len(expected):,} counts are identical")


if __name__ == "__main__":
    main()
