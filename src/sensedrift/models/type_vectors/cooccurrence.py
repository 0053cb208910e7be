"""Count the words within a symmetric window of each word, inside its sentence.

One pass over the corpus tallies as many rows as memory holds. A common word's row has a slot for
each column's count. A rare word has fewer neighbours than there are columns, so its row lists them.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedrift.models.type_vectors.blocks import from_cells, write_blocks, write_rows
from sensedrift.models.type_vectors.sweeping import sweep
from sensedrift.models.type_vectors.vocabulary import BREAK, Stream, frequent_words, stream_readers

Ints = NDArray[np.integer]

BLOCK_CELLS = 4_000_000


def count_blocks(
    vocabulary_folder: Path,
    folder: Path,
    *,
    window: int,
    vocabulary: int,
    min_count: int,
    memory_mb: int,
    job: int = 0,
    jobs: int = 1,
    threads: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """Write this job's share of the rows."""
    words = frequent_words(vocabulary_folder, vocabulary=vocabulary, min_count=min_count)
    frequencies, size = words["count"].to_numpy(), len(words)
    room = _room(frequencies, window)
    most = memory_mb * 2**20 // _slot_type(frequencies, window).itemsize
    passes = [range(*pair) for pair in pairwise(_cuts(room, most, jobs))][job::jobs]
    cells, totals = np.zeros(size, np.int64), np.zeros(size, np.int64)

    def blocks(tally: Tally, edges: list[int]) -> Iterator[csr_array]:
        for first, stop in pairwise(edges):
            block = tally.block(range(first, stop))
            cells[first:stop] = np.diff(block.indptr)
            totals[first:stop] = block.sum(axis=1, dtype=np.int64)
            yield block

    for done, rows in enumerate(passes, 1):
        tally = Tally(stream_readers(vocabulary_folder), frequencies, rows, window, threads)
        edges = [rows.start + edge for edge in _cuts(tally.cells, BLOCK_CELLS)]
        write_blocks(folder, edges, blocks(tally, edges))
        del tally  # before the next one takes its memory
        progress(done, len(passes))
    write_rows(folder, cells, totals)


def _room(frequencies: Ints, window: int) -> Ints:
    """How many slots each row needs. After the columns' counts comes that of all rarer words."""
    return np.minimum(len(frequencies) + 1, 2 * window * frequencies)


def _slot_type(frequencies: Ints, window: int) -> np.dtype[np.unsignedinteger]:
    """An integer type that no count can overflow."""
    return np.dtype(np.uint32 if 2 * window * frequencies.max() < 2**32 else np.uint64)


def _cuts(sizes: Ints, most: int, multiple: int = 1) -> list[int]:
    """The edges of runs with equal sums, of `most` at most, give or take one size."""
    ends = np.cumsum(sizes)
    runs = multiple * (ends[-1] // (most * multiple) + 1)
    inner = np.flatnonzero(np.diff(ends // (ends[-1] // runs + 1))) + 1
    return [0, *inner.tolist(), len(sizes)]


class Tally:
    """Some rows of the matrix, which has a row and a column for each of the `frequencies`.

    Rarer words keep their place in the streams, but are not counted.
    """

    def __init__(
        self,
        streams: Sequence[Callable[[], Stream]],
        frequencies: Ints,
        rows: range,
        window: int,
        threads: int = 1,
    ) -> None:
        self._first, self._size, self._threads = rows.start, len(frequencies), threads
        self._starts = np.append(0, np.cumsum(_room(frequencies, window)[rows]))
        self._ends = self._starts[:-1].copy()  # of the lists
        self._slots = np.zeros(self._starts[-1], _slot_type(frequencies, window))
        self._state = self._starts, self._ends, self._slots, self._size

        owners = np.arange(len(rows)) % threads
        tally = partial(_tally, *self._state, rows.start, window)
        sweep(streams, [partial(tally, owners == thread) for thread in range(threads)], threads)

        self.cells = np.zeros(len(rows), np.int64)  # how many of each row's are not zero
        self._share(partial(_measure, *self._state, self.cells), rows)

    def block(self, rows: range) -> csr_array:
        cells = self.cells[rows.start - self._first : rows.stop - self._first]
        places = np.cumsum(self.cells) - self.cells - self.cells[: rows.start - self._first].sum()
        columns, counts = np.empty(cells.sum(), np.int32), np.empty(cells.sum(), self._slots.dtype)
        self._share(partial(_emit, *self._state, places, columns, counts), rows)
        return from_cells(counts, columns, cells, self._size)

    def _share(self, work: Callable[[Ints], None], rows: range) -> None:
        offsets = np.asarray(rows) - self._first
        with ThreadPoolExecutor(self._threads) as pool:
            list(pool.map(work, np.array_split(offsets, self._threads)))


@njit(cache=True, nogil=True)
def _tally(
    starts: Ints,
    ends: Ints,
    slots: Ints,
    size: int,
    first: int,
    window: int,
    mine: NDArray[np.bool_],
    stream: Stream,
) -> None:
    """Add the neighbours of the words that are `mine`."""
    # Unsigned indices spare numba its check for negative ones.
    words, rare = stream.view(np.uint32), np.uint32(size)
    reach, one = np.uint64(window), np.uint64(1)
    for position in _positions(stream, mine, first, len(ends)):
        row, low, high = stream[position] - first, position, position
        least, most = position - min(position, reach), position + reach
        while low > least and stream[low - one] != BREAK:
            low -= one
        while high < most and stream[high + one] != BREAK:
            high += one
        if starts[row + 1] - starts[row] <= size:  # a list
            end = np.uint64(ends[row])
            for near in range(low, high + one):
                if near != position and words[near] < rare:
                    slots[end] = words[near]
                    end += one
            ends[row] = end
        else:
            start = np.uint64(starts[row])
            for near in range(low, high + one):
                slots[start + min(words[near], rare)] += 1
            slots[starts[row] + stream[position]] -= 1


@njit(cache=True, nogil=True)
def _positions(stream: Stream, mine: NDArray[np.bool_], first: int, rows: int) -> Ints:
    """Find the words that are `mine`, word by word, so that a row stays in the CPU's cache."""
    positions, count = np.empty(len(stream), np.uint32), 0
    places = np.zeros(rows + 1, np.int64)
    for position, word in enumerate(stream):
        if np.uint64(word - first) < np.uint64(rows) and mine[word - first]:
            positions[count] = position
            count += 1
            places[word - first + 1] += 1
    places, ordered = np.cumsum(places), np.empty(count, np.uint64)
    for position in positions[:count]:
        ordered[places[stream[position] - first]] = position
        places[stream[position] - first] += 1
    return ordered


@njit(cache=True, nogil=True)
def _measure(starts: Ints, ends: Ints, slots: Ints, size: int, cells: Ints, rows: Ints) -> None:
    last_row = np.full(size, -1, np.int32)  # that had the column
    for row in rows:
        nonzero = 0
        if starts[row + 1] - starts[row] <= size:  # a list
            for column in slots[starts[row] : ends[row]]:
                nonzero += last_row[column] != row
                last_row[column] = row
        else:
            nonzero = int(np.count_nonzero(slots[starts[row] : starts[row] + size]))
        cells[row] = nonzero


@njit(cache=True, nogil=True)
def _emit(
    starts: Ints,
    ends: Ints,
    slots: Ints,
    size: int,
    places: Ints,
    columns: Ints,
    counts: Ints,
    rows: Ints,
) -> None:
    """Put each row's cells at its place, in the order of their columns."""
    listed = np.zeros(size, slots.dtype)
    touched = np.zeros(size // 64 + 1, np.int64)  # a bit for each column
    for row in rows:
        if starts[row + 1] - starts[row] <= size:  # a list
            sums = listed
            for slot in slots[starts[row] : ends[row]]:
                sums[slot] += 1
                touched[slot >> 6] |= 1 << (np.int64(slot) & 63)
        else:
            sums = slots[starts[row] : starts[row] + size]
            for group in range(len(touched)):
                bits, chunk = 0, sums[group * 64 : group * 64 + 64]
                for bit in range(len(chunk)):
                    bits |= int(chunk[bit] != 0) << bit
                touched[group] = bits
        cell = np.uint64(places[row])
        for group in range(len(touched)):
            bits, touched[group] = touched[group], 0
            while bits:
                column = np.uint64(group * 64 + _lowest_bit(bits))
                bits &= bits - 1
                columns[cell], counts[cell], listed[column] = column, sums[column], 0
                cell += np.uint64(1)


@njit(cache=True, nogil=True)
def _lowest_bit(bits: int) -> int:
    """The lowest set bit's place. The compiler turns this loop into a popcount instruction."""
    below, place = np.uint64((bits & -bits) - 1), 0
    while below:
        below &= below - np.uint64(1)
        place += 1
    return place
