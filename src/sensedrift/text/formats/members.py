"""The files in a source's folders and zips, and which of them its format reads."""

import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sensedrift.config.formats import FORMATS
from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.layout import SENSES, WORDS
from sensedrift.spelling import nfc
from sensedrift.text.files.opening import (
    NOT_TEXT,
    File,
    content_name,
    content_suffix,
    refusing_damage,
)

_CLUTTER = (".", "~$", "__macosx", "thumbs.db", "desktop.ini")
_ABOUT = re.compile(r"(?i)(read_?me|licen[cs]e|copying|changelog|citation)(\.|$)")
_RESULTS = (".sensedrift", "cache/checksums.json")  # what marks a folder of them
# Where a text is there in several versions, one with these endings is read in its place.
_BETTER = {".pdf": (".txt", ".docx"), ".docx": (".txt",), ".xml": (".ana.xml",)}


class Member(NamedTuple):
    """A file, or a member of a zip."""

    on_disk: Path
    file: File
    name: str  # its path within the source
    period: str | None  # if the config gives a path for each period
    is_read: bool  # by the source's format

    @property
    def key(self) -> str:
        return f"{self.period or ''}/{self.name}"


def members(source: Source) -> list[Member]:
    """All that the source's paths hold, in a fixed order."""
    files = (sorted(_walk(root)) if root.is_dir() else [root] for root in source.roots.values())
    return [member for paths in files for path in paths for member in held(source, path)]


def held(source: Source, path: Path) -> list[Member]:
    """The file, or its members if it is a zip."""
    (period, root), suffixes = source.root_of(path), FORMATS[source.format].suffixes
    name = nfc(path.name if path == root else path.relative_to(root).as_posix())
    if path.suffix.lower() != ".zip":
        is_named = path == root and content_suffix(path) not in {*NOT_TEXT} - {*suffixes}
        return [Member(path, path, name, period, is_named or _is_read(path, suffixes))]
    with refusing_damage(path):
        archive = zipfile.Path(path)
    names = sorted(n for n in archive.root.namelist() if not n.endswith("/") and _is_content(n))
    return [
        Member(path, archive / n, f"{name}/{nfc(n)}", period, _is_read(archive / n, suffixes))
        for n in names
    ]


def to_read(source: Source, every: list[Member], warnings: list[str]) -> list[Member]:
    """Pick what the format reads, and each text once. A warning counts the rest."""
    kind, picked = FORMATS[source.format], []
    for period, root in source.roots.items():
        inside = [member for member in every if member.period == period]
        if not (readable := [member for member in inside if member.is_read]):
            raise _nothing_to_read(source, root, inside)
        _refuse_copies([member.name for member in readable], root)
        names = {str(content_name(member.name)).lower() for member in readable}
        twins = [member for member in readable if _has_better_version(member.name, names)]
        unread = [member for member in inside if not member.is_read]
        for left, why in (
            (unread, f"that the format {source.format} does not read"),
            (twins, "that are other versions of a file beside them"),
        ):
            if left and not kind.layout:
                first = root / left[0].name
                warnings.append(f"{source.key}: left out {len(left)} files {why}.\nOne is {first}.")
        doubles = {member.name for member in twins}
        picked += [member for member in readable if member.name not in doubles]
    return picked


def _nothing_to_read(source: Source, root: Path, inside: list[Member]) -> InputError:
    suffixes = ", ".join(filter(None, FORMATS[source.format].suffixes))
    there = {content_suffix(member.file) for member in inside} - {""}
    able = [name for name, kind in FORMATS.items() if there & {*kind.suffixes} and not kind.layout]
    hint = f" These formats read files like its own: {', '.join(able)}." * bool(able)
    return InputError(
        f"{root} has nothing for the format {source.format} to read ({suffixes}).{hint}"
    )


def _has_better_version(name: str, names: set[str]) -> bool:
    stem, dot, ending = str(content_name(name)).lower().rpartition(".")
    return any(stem + better in names for better in _BETTER.get(dot + ending, ()))


def _refuse_copies(names: list[str], root: Path) -> None:
    """Refuse a file beside its packed copy, or a zip beside its contents: they'd count twice."""
    plain = {str(content_name(name)): name for name in names}
    for name in names:
        bare = str(content_name(name))
        unpacked = [re.sub(r"(?i)[^/]*\.zip/", "", bare), re.sub(r"(?i)\.zip/", "/", bare)]
        for twin in (plain.get(spelling, name) for spelling in (bare, *unpacked)):
            if twin != name:
                raise InputError(f"{root} has both {name} and {twin}, which is a copy. Keep one.")


def _walk(root: Path) -> Iterator[Path]:
    """Yield a folder's files. Links are followed, but not into or above a folder already read."""
    seen = [root.resolve()]
    for folder, folders, names in os.walk(root, followlinks=True):
        for name in sorted(folders):
            # A run may keep its results inside the corpus's folder.
            path = Path(folder, name)
            skip = not _is_content(name) or any((path / sign).exists() for sign in _RESULTS)
            if not skip and path.is_symlink():
                real = path.resolve()
                skip = any(real.is_relative_to(top) or top.is_relative_to(real) for top in seen)
                seen += [] if skip else [real]
            if skip:
                folders.remove(name)
        folders.sort()
        texts = (name for name in names if _is_content(name) and not name.endswith((WORDS, SENSES)))
        yield from (Path(folder, name) for name in texts)


def _is_content(name: str) -> bool:
    return not any(part.lower().startswith(_CLUTTER) for part in PurePosixPath(name).parts)


def _is_read(file: File, suffixes: tuple[str, ...]) -> bool:
    """Whether the format reads the file, by its suffix. A Reddit dump has none but `.zst`."""
    suffix = content_suffix(file)
    fits = suffix in suffixes or (suffix or file.suffix) in suffixes
    return fits and not _ABOUT.match(file.name)
