"""Change a user's file only where that is read as it is meant, and can be undone."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from sensedrift.config.sources import TargetFile, TextFile
from sensedrift.errors import InputError
from sensedrift.store.files import replacing
from sensedrift.text.files.sheets import Sheet

Edits = dict[Path, bytes | None]  # the files' new content, or none for one to delete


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


def first_right(
    file: TargetFile | TextFile, drafts: Iterable[list[str]], is_right: Callable[[Sheet], bool]
) -> Edits:
    """Take the first draft of a table's lines that a run would read as it is meant, if any is."""
    with TemporaryDirectory() as folder:
        for lines in drafts:
            with suppress(InputError, UnicodeError):
                content = "".join(lines).encode(file.encoding or "utf-8")
                (trial := Path(folder, file.path.name)).write_bytes(content)
                if is_right(Sheet(trial, file.encoding, "")):
                    return {file.path: content}
    return {}


def lines_of(file: TargetFile | TextFile) -> list[str]:
    """Give them with their own endings. The last gets the first one's, if it has none."""
    lines = list(StringIO(text_of(file.path, file.encoding), newline="")) or [""]
    ending = "\r\n" if lines[0].endswith("\r\n") else "\n"
    return [*lines[:-1], lines[-1] + ending * (not lines[-1].endswith(("\r", "\n")))]


def text_of(path: Path, encoding: str | None = None) -> str:
    try:
        return path.read_bytes().decode(encoding or "utf-8")
    except UnicodeError:
        raise InputError(f"{path} is no plain text, so only you can change it.") from None


def _write(path: Path, content: bytes | None) -> None:
    """A link stays a link, and a file keeps its mode."""
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"you cannot write to {path}.")
    if content is None:
        return path.unlink()
    with replacing(path.resolve()) as scratch:
        scratch.write_bytes(content)
        if path.exists():
            shutil.copymode(path, scratch)
