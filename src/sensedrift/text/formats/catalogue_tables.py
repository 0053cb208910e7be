"""Where a source's catalogue may lie: as the config says, or as `metadata` in or beside it."""

from pathlib import Path
from typing import NamedTuple

from sensedrift.config.formats import FORMATS, TABLES
from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.text.files.opening import EncodingError, File, content_name, content_suffix
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.formats.cells import Record, columns_read
from sensedrift.text.formats.members import Member


class Table(NamedTuple):
    file: File
    on_disk: Path
    members: list[Member]  # that it may be about
    is_inside: bool = False  # the source

    def records(self, source: Source) -> list[tuple[int, Record]]:
        sheet = Sheet(self.file, source.encoding, source.key)
        try:
            return list(sheet.records([], columns_read(source)))
        except InputError as error:
            if source.catalogue:
                raise
            if content_suffix(self.file) == ".txt" and not isinstance(error, EncodingError):
                return []  # It is prose.
            advice = f'If it is no catalogue, set "{source.key}.catalogue: []".'
            raise InputError(f"{error} {advice}") from None


def catalogue_tables(source: Source, members: list[Member]) -> list[Table]:
    """List the tables, the inner ones first. Such a one is about the files in its own folder."""

    def is_catalogue(file: File) -> bool:
        if source.catalogue is not None:
            return file in source.catalogue
        name = content_name(file.name.lower())
        return name.stem == "metadata" and name.suffix in (*TABLES, ".txt")

    if "catalogue" not in FORMATS[source.format].keys:
        return []
    inner = [m for m in members if is_catalogue(m.file) and m.file not in source.roots.values()]
    texts = [m for m in members if m.is_read and not is_catalogue(m.file)]
    tables = []
    for table in inner:
        prefix = table.key.removesuffix(table.name.rpartition("/")[2])
        near = [member for member in texts if member.key.startswith(prefix)]
        tables.append(Table(table.file, table.on_disk, near or texts, is_inside=True))
    if source.catalogue is not None:
        outer = [path for path in source.catalogue if path not in (t.on_disk for t in inner)]
        return tables + [Table(path, path, texts) for path in outer]
    for folder in dict.fromkeys(root.parent for root in source.roots.values()):
        near = [member for member in texts if source.roots[member.period].parent == folder]
        beside = sorted(folder.glob("[Mm][Ee][Tt][Aa]*"))
        tables += [Table(p, p, near) for p in beside if is_catalogue(p) and p.is_file() and near]
    return tables
