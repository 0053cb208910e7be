"""The files that make up a source."""

import os
import re
import zipfile
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sensedrift.config.formats import FORMATS
from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.spelling import nfc
from sensedrift.text.files.opening import (
    NOT_TEXT,
    File,
    content_name,
    content_suffix,
    read_lines,
    refusing_damage,
)
from sensedrift.text.path_dates import PathDate, fits_any, path_dates
from sensedrift.text.records import Date

_CLUTTER = (".", "~$", "__macosx", "thumbs.db", "desktop.ini")
_ABOUT = re.compile(r"(?i)(read_?me|licen[cs]e|copying|changelog|citation)(\.|$)")
_RESULTS = (".sensedrift", "cache/checksums.json")  # what marks a folder of them


class Entry(NamedTuple):
    """A file, or a member of a zip."""

    file: File
    name: str  # its path within the source
    period: str | None  # if the config gives a path for each period
    in_path: PathDate

    @property
    def document(self) -> str:
        name = str(content_name(self.name))
        return f"{self.period}/{name}" if self.period else name

    def lines(self, source: Source, default_encoding: str | None = None) -> Iterator[str]:
        return read_lines(self.file, source.encoding or default_encoding, source.key)

    def date(self, source: Source, stated: Date | None = None) -> Date | None:
        """The date from the config, the file's own statement or its path. None leaves it out."""
        if self.period:
            return (stated or self.in_path.date or Date())._replace(period=self.period)
        if date := stated or self.in_path.date:
            return date
        if source.undated == "error" and content_suffix(self.file) in FORMATS["table"].suffixes:
            raise InputError(f'{self.file} looks like a table. Set "{source.key}.format: table".')
        if source.undated == "error":
            raise InputError(f"{self.file} has no clear date. {self._advice(source)}")
        return Date() if source.undated == "keep" else None

    def _advice(self, source: Source) -> str:
        key = f"{source.key}.date_pattern"
        choices = [
            f'If it is from {years}, set {key}: "{pattern}".'
            for years, pattern in self.in_path.meanings
        ] or [
            "Put a year, or a range such as 1810-1860, into its name or its folder's. If one is "
            f'there, say where in {key}, as in "letter_YYYY*".'
        ]
        by_period = f"give a path for each period in {source.key}.paths, or "
        by_period *= "paths" in FORMATS[source.format].keys
        return f'{" ".join(choices)} Or {by_period}set "{source.key}.undated: skip".'


def source_files(source: Source, warnings: list[str]) -> list[Path]:
    """The files on disk that hold the source, in a fixed order."""
    files = []
    for root in source.roots.values():
        paths = sorted(_walk(root)) if root.is_dir() else [root]
        held = {file: _held(source, root, file) for file in paths}
        members = list(chain.from_iterable(held.values()))
        if not (names := [name for _, name, wanted in members if wanted]):
            suffixes = ", ".join(filter(None, FORMATS[source.format].suffixes))
            raise InputError(
                f"{root} has nothing for the format {source.format} to read ({suffixes})."
            )
        files += [file for file in paths if any(wanted for _, _, wanted in held[file])]
        _refuse_copies(names, root)
        others = [name for _, name, wanted in members if not wanted]
        if others and not FORMATS[source.format].layout:
            warnings.append(
                f"{source.key}: left out {len(others)} files that the format {source.format} does "
                f"not read.\nOne is {root / others[0]}."
            )
    return files


def entries(
    source: Source, files: list[Path], dates: Mapping[str, PathDate] | None = None
) -> Iterator[Entry]:
    """The files and zip members that the format reads. A subset needs the `dates` of all files."""
    if dates is None:
        by_file = dates_in_paths(source, files).values()
        dates = {name: date for names in by_file for name, date in names.items()}
    for file in files:
        period, root = source.root_of(file)
        for inner, name, wanted in _held(source, root, file):
            if wanted:
                yield Entry(inner, name, period, dates.get(name, PathDate()))


def dates_in_paths(source: Source, files: list[Path]) -> dict[Path, dict[str, PathDate]]:
    """For each of a source's files, what its path or its members' paths say of their dates."""
    if "date_pattern" not in FORMATS[source.format].keys:
        return {file: {} for file in files}
    names = {file: [entry.name for entry in entries(source, [file], {})] for file in files}
    paths = list(chain.from_iterable(names.values()))
    for pattern in source.date_pattern:
        if not fits_any(pattern, paths):
            raise InputError(
                f'{source.key}.date_pattern: "{pattern}" fits no file, such as {paths[0]}. Write '
                "YYYY for the year, and * for whatever varies."
            )
    dates = path_dates(paths, source.date_pattern)
    return {file: {name: dates[name] for name in names[file]} for file in files}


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
        yield from (Path(folder, name) for name in names if _is_content(name))


def _is_content(name: str) -> bool:
    return not any(part.lower().startswith(_CLUTTER) for part in PurePosixPath(name).parts)


def _held(source: Source, root: Path, file: Path) -> list[tuple[File, str, bool]]:
    """The file or its members, each with its name and whether the format reads it."""
    suffixes = FORMATS[source.format].suffixes
    name = nfc(file.name if file == root else file.relative_to(root).as_posix())
    if file.suffix.lower() != ".zip":
        wanted = content_suffix(file) not in NOT_TEXT if file == root else _is_read(file, suffixes)
        return [(file, name, wanted)]
    with refusing_damage(file):
        archive = zipfile.Path(file)
    members = sorted(m for m in archive.root.namelist() if not m.endswith("/") and _is_content(m))
    return [
        (archive / member, f"{name}/{nfc(member)}", _is_read(archive / member, suffixes))
        for member in members
    ]


def _is_read(file: File, suffixes: tuple[str, ...]) -> bool:
    """Whether the format reads the file, by its suffix. A Reddit dump has none but `.zst`."""
    suffix = content_suffix(file)
    fits = suffix in suffixes or (suffix or file.suffix) in suffixes
    return fits and not _ABOUT.match(file.name)
