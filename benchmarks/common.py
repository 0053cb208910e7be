"""The text and the stopwatch that the benchmarks share."""

import platform
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from sensedrift.config.sources import Source
from sensedrift.text.formats.reading import read_corpus
from sensedrift.text.language.text import Language
from sensedrift.text.sentences import part_folders, write_parts

T = TypeVar("T")


@contextmanager
def state_of_the_union() -> Iterator[tuple[Path, list[Path]]]:
    """A scratch folder, and the ingested addresses in it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        list(write_parts(read_corpus(Source(format="sotu"), [], Language("en")), folder))
        yield folder, part_folders([folder])


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """The result, and the median of the seconds."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return result, sorted(seconds)[repeats // 2]


def processor() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.processor()
