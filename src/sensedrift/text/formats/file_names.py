"""Which files the cells of a catalogue's column name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from sensedrift.config.formats import FORMATS
from sensedrift.spelling import fold
from sensedrift.text.files.opening import NOT_TEXT

_OF_FILES = re.compile("file(?! ?(size|type|format))|path|datei|fichier")
_OF_FOLDERS = re.compile("(sub)?(folder|dir|directory|ordner|verzeichnis|dossier)")
_ENDINGS = {suffix for kind in FORMATS.values() for suffix in kind.suffixes if suffix}
_ENDINGS |= {
    *NOT_TEXT,
    ".ana",
    ".gz",
    ".bz2",
    ".xz",
    ".zip",
    ".htm",
    ".html",
    ".jpg",
    ".png",
    ".tif",
}
_MOST_PIECES = 8  # of a name


class Naming(NamedTuple):
    column: str
    found: list[set[int]]  # for each row, the files by number
    by_folder: bool

    @property
    def named(self) -> float:
        """The files that it names. One that is in doubt counts little, and is refused later."""
        clear = Counter(
            n for files in self.found if self.by_folder or len(files) == 1 for n in files
        )
        return sum(1 if clear[n] == 1 else 0.1 for n in set().union(*self.found))


class FileNames:
    """An index of paths, each of which starts with the name of the source's folder."""

    def __init__(self, paths: list[str]) -> None:
        self._paths = [fold(path).split("/") for path in paths]

    def best(self, columns: dict[str, list[str]]) -> list[Naming]:
        """The columns that name the files best. If there are several, they disagree."""
        for folders in [cells for name, cells in columns.items() if _OF_FOLDERS.fullmatch(name)]:
            columns = {name: list(map(self._placed, folders, columns[name])) for name in columns}
        ranked: dict[tuple[float, ...], list[Naming]] = defaultdict(list)
        for way, find in enumerate([self._by_name, self._by_folder, self._by_part]):
            for column in sorted(columns, key=lambda column: not _OF_FILES.search(column)):
                cells = [fold(cell).replace("\\", "/").strip("/") for cell in columns[column]]
                naming = Naming(column, list(map(find, cells)), find == self._by_folder)
                is_most = 2 * naming.named >= min(len(self._paths), len(cells))
                if not naming.named or (way and not is_most):
                    continue
                # A count of the rows may happen to fit numbered files.
                says_so = bool(_OF_FILES.search(column))
                is_plain = says_so or not all(map(str.isdecimal, filter(None, cells)))
                if is_most and says_so and not way:
                    return [naming]
                equals = ranked[is_most, is_plain, naming.named, -way]
                equals += [naming] * all(naming.found != other.found for other in equals)
        return ranked[max(ranked)] if ranked else []

    def _placed(self, folder: str, name: str) -> str:
        """Put its folder before a name that several files have."""
        return f"{folder}/{name}" if len(self._by_name(fold(name))) > 1 else name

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
    while (split := name.rpartition("."))[0] and f".{split[2]}" in _ENDINGS:
        yield (name := split[0])
    if name.isdecimal():
        yield name.lstrip("0")
