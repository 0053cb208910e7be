"""Which of a colleague's files and folders is the copy of which path in an archive."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sensedrift.errors import InputError
from sensedrift.store.files import sha256


class Landmark(NamedTuple):
    """A file by which a path without a name is known."""

    depth: int  # below that path, which may be the file itself
    size: int
    checksum: str


class Copy(NamedTuple):
    name: Path  # its own, unless the user gave it another
    place: Path


def matched(recorded: dict[str, Landmark | None], copies: list[str]) -> dict[str, Path]:
    """Map recorded paths to copies. Each of `copies` is one, holds some, or is `recorded=copy`.

    A lone copy that fits nothing is that of the first path left.
    """
    given, places, used = list(map(_named, copies)), {}, set()
    for path, landmark in recorded.items():
        for fitting in (*_by_name(path, given), _by_content(landmark, given) if landmark else []):
            if len({place for _, place in fitting}) == 1:
                used.add(fitting[0][0])
                places[path] = fitting[0][1]
                break
    spare = [copy.place for copy in given if copy not in used]
    if len(spare) == 1 and (left := [path for path in recorded if path not in places]):
        place, landmark = spare.pop(), recorded[left[0]]
        inside = list(place.glob("[!.]*")) if landmark and not landmark.depth else []
        places[left[0]] = inside[0] if len(inside) == 1 else place
    if spare or len(set(places.values())) < len(places):
        raise InputError(
            "it is not clear which copy is which. Write each as RECORDED=YOURS. The archive has: "
            f"{', '.join(recorded) or 'no path to name'}."
        )
    return places


def _by_name(path: str, given: list[Copy]) -> Iterator[list[tuple[Copy, Path]]]:
    """Find the copies that share an end of the path, from the longest end on."""
    steps = [step for step in Path(path).parts if step not in ("..", "/")]
    for end in (Path(*steps[first:]) for first in range(len(steps))):
        same = [(c, c.place) for c in given if c.name.parts[-len(end.parts) :] == end.parts]
        yield same or [
            (c, place)
            for c in given
            for place in (c.place / end, *[c.place.parent / end] * (c.place.name == end.parts[0]))
            if place.exists()
        ]


def _by_content(landmark: Landmark, given: list[Copy]) -> list[tuple[Copy, Path]]:
    """Find the copies with the landmark. One that fits whole goes before a place within one."""
    fitting = [
        (copy, place)
        for copy in given
        for file in (copy.place, *copy.place.rglob("*"))
        if file.is_file() and file.stat().st_size == landmark.size
        for place in (file, *file.parents)[landmark.depth :][:1]
        if place.is_relative_to(copy.place) and sha256(file) == landmark.checksum
    ]
    return [(copy, place) for copy, place in fitting if place == copy.place] or fitting


def _named(copy: str) -> Copy:
    name, _, path = copy.partition("=") if not Path(copy).exists() else ("", "", copy)
    if not (place := Path(path or copy).expanduser().resolve()).exists():
        raise InputError(f"{place} does not exist.")
    return Copy(Path(name) if name and path else place, place)
