"""Write one of the tables beside a config, whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sensedrift.errors import InputError
from sensedrift.spelling import column_key
from sensedrift.store.files import replacing
from sensedrift.store.tsv import header_line, tsv_lines

Edits = dict[Path, bytes | None]  # the files' new content, or none for one to delete
Rows = list[dict[str, str]]


@contextmanager
def trying(edits: Edits) -> Iterator[None]:
    """Write the files, and put them back as they were if the block fails."""
    with ExitStack() as undoing:
        for path, content in edits.items():
            former = path.read_bytes() if path.exists() else None
            _write(path, content)
            undoing.callback(_write, path, former)
        yield
        undoing.pop_all()


def as_table(path: Path, columns: list[str], rows: Rows) -> Edits:
    """Spell out the rows. Any columns that the user has added follow ours."""
    keyed = [{column_key(name): cell for name, cell in row.items()} for row in rows]
    names = {column_key(name): name for name in columns}
    names |= {key: key for row in keyed for key in row if key not in names}
    lines = header_line(names.values()) + tsv_lines(keyed, dict.fromkeys(names, "str"))
    return {path: lines.encode() if rows else None}


def _write(path: Path, content: bytes | None) -> None:
    """A file keeps its mode. It is flushed, since some disks say only then that they are full."""
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"you cannot write to {path}.")
    if content is None:
        return path.unlink(missing_ok=True)
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, scratch)
