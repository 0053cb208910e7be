"""The files that make up a source, with what their paths and a catalogue say of them."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sensedrift.config.formats import FORMATS
from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.text.files.opening import File, content_name, read_lines
from sensedrift.text.formats.catalogue import read_catalogue
from sensedrift.text.formats.members import held, members, to_read
from sensedrift.text.path_dates import PathDate, fits_any, path_dates


class Listed(NamedTuple):
    """What is known of a file before it is opened. That depends on the other files too."""

    in_path: PathDate = PathDate()
    cells: dict[str, str] = {}  # of its row in the catalogue
    undated: str = ""  # what to say of the catalogue, if the file has no date


class Entry(NamedTuple):
    """A file that the format reads, or such a member of a zip."""

    file: File
    name: str  # its path within the source
    period: str | None  # if the config gives a path for each period
    listed: Listed

    @property
    def document(self) -> str:
        name = str(content_name(self.name))
        return f"{self.period}/{name}" if self.period else name

    def lines(self, source: Source, default_encoding: str | None = None) -> Iterator[str]:
        return read_lines(self.file, source.encoding or default_encoding, source.key)


class Contents:
    """What a source holds."""

    def __init__(self, source: Source, warnings: list[str] | None = None) -> None:
        self._source, every, told = source, members(source), [] if warnings is None else warnings
        self.catalogue = read_catalogue(source, every, told)
        texts = [member for member in every if str(member.file) not in self.catalogue.tables]
        self._members = to_read(source, texts, told)
        self.files = list(dict.fromkeys(member.on_disk for member in self._members))

    @cached_property
    def listed(self) -> dict[Path, dict[str, Listed]]:
        """For each file on disk, its entries by their keys."""
        dates, catalogue = self._path_dates(), self.catalogue
        listed: dict[Path, dict[str, Listed]] = {file: {} for file in self.files}
        for member in self._members:
            listed[member.on_disk][member.key] = Listed(
                dates.get(member.name, PathDate()),
                catalogue.cells.get(member.key, {}),
                catalogue.undated.get(member.key, ""),
            )
        return listed

    def listed_in(self, files: list[Path]) -> dict[str, Listed]:
        return {key: listed for file in files for key, listed in self.listed[file].items()}

    def _path_dates(self) -> dict[str, PathDate]:
        source, paths = self._source, [member.name for member in self._members]
        if "date_pattern" not in FORMATS[source.format].keys:
            return {}
        for pattern in source.date_pattern:
            if not fits_any(pattern, paths):
                raise InputError(
                    f'{source.key}.date_pattern: "{pattern}" fits no file, such as {paths[0]}. '
                    "Write YYYY for the year, and * for whatever varies."
                )
        return path_dates(paths, source.date_pattern)


def source_files(source: Source, warnings: list[str]) -> list[Path]:
    """The files on disk that hold the source's text, in a fixed order."""
    return Contents(source, warnings).files


def entries(
    source: Source, files: list[Path], listed: Mapping[str, Listed] | None = None
) -> Iterator[Entry]:
    """The entries in some of a source's files. Unless they are `listed`, all are looked at."""
    listed = Contents(source).listed_in(files) if listed is None else listed
    for member in (member for file in files for member in held(source, file)):
        if member.key in listed:
            yield Entry(member.file, member.name, member.period, listed[member.key])
