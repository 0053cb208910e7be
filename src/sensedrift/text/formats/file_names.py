"""Which files the cells of a catalogue's column name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import combinations

from sensedrift.spelling import fold

Found = list[set[int]]  # for each row, the files by number

_ENDING = re.compile(r"\.[a-z]\w{0,6}$")
_MOST_PIECES = 8  # of a name


class FileNames:
    """An index of paths, each of which starts with the name of the source's folder."""

    def __init__(self, paths: list[str]) -> None:
        self._paths = [fold(path).split("/") for path in paths]

    def best(self, columns: dict[str, list[str]]) -> tuple[str, Found, bool] | None:
        """The column that names most files, those, and whether it names their folders.

        Of equals, the first counts. Whole names come before folders, and those before parts.
        """
        best, most = None, 0.0
        for find in self._by_name, self._by_folder, self._by_part:
            for column, cells in columns.items():
                found = [find(fold(cell).replace("\\", "/").strip("/")) for cell in cells]
                is_shared = find == self._by_folder
                rows = Counter(n for files in found if is_shared or len(files) == 1 for n in files)
                named = sum(1 if count == 1 else 0.1 for count in rows.values())
                if find == self._by_name:  # A name that fits several files is still refused later.
                    named += 0.1 * len(set().union(*found) - rows.keys())
                elif 2 * named < len(self._paths):
                    continue
                if named > most:
                    best, most = (column, found, is_shared), named
                if most >= min(len(self._paths), len(cells)) and find == self._by_name:
                    return best
        return best

    def _by_name(self, cell: str) -> set[int]:
        """A name, with more or fewer folders than the path, and with any ending or none."""
        steps = cell.split("/")
        for start in range(len(steps)):
            index = self._whole if start else self._tails
            for spelling in _spellings("/".join(steps[start:])):
                if files := index.get(spelling):
                    return files
        return set()

    def _by_folder(self, cell: str) -> set[int]:
        return self._folders.get(cell, set())

    def _by_part(self, cell: str) -> set[int]:
        """An id within a longer name, as `DEU010` is in `1848_DEU010.txt`."""
        return next(filter(None, map(self._parts.get, _spellings(cell))), set())

    @cached_property
    def _tails(self) -> dict[str, set[int]]:
        return self._index(lambda steps: (s for t in _tails(steps) for s in _spellings(t)))

    @cached_property
    def _whole(self) -> dict[str, set[int]]:
        return self._index(lambda steps: (s for t in _tails(steps)[:2] for s in _spellings(t)))

    @cached_property
    def _folders(self) -> dict[str, set[int]]:
        return self._index(lambda steps: (t for n in range(len(steps)) for t in _tails(steps[:n])))

    @cached_property
    def _parts(self) -> dict[str, set[int]]:
        def parts(steps: list[str]) -> Iterator[str]:
            pieces = list(re.finditer(r"[^\W_]+", steps[-1]))[:_MOST_PIECES]
            spans = [*zip(pieces, pieces, strict=True), *combinations(pieces, 2)]
            return (s for a, b in spans for s in _spellings(steps[-1][a.start() : b.end()]))

        return self._index(parts)

    def _index(self, keys: Callable[[list[str]], Iterable[str]]) -> dict[str, set[int]]:
        index = defaultdict(set)
        for number, steps in enumerate(self._paths):
            for key in keys(steps):
                index[key].add(number)
        return dict(index)


def _tails(steps: list[str]) -> list[str]:
    return ["/".join(steps[start:]) for start in range(len(steps))]


def _spellings(name: str) -> Iterator[str]:
    """The name, then with one ending less each time, and without the zeros that Excel drops."""
    yield name
    while (shorter := _ENDING.sub("", name)) != name:
        yield (name := shorter)
    if name.isdecimal():
        yield name.lstrip("0")
