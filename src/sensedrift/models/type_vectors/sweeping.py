"""Threads that share one pass over data on disk."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from operator import call
from typing import TypeVar

T = TypeVar("T")

_MOST_PIECES = 4  # in memory at once


def sweep(
    readers: Sequence[Callable[[], T]], workers: Sequence[Callable[[T], object]], threads: int
) -> None:
    """Read each piece once, and pass all pieces to each worker in their order."""

    def work(worker: Callable[[T], object]) -> None:
        for piece in pieces:
            worker(piece)

    pieces: list[T] = []
    step = min(threads, _MOST_PIECES)
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, len(readers), step):
            pieces[:] = []
            pieces += pool.map(call, readers[first : first + step])
            list(pool.map(work, workers))
