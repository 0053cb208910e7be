"""Find and open users' files."""

import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from xopen import xopen

from sensedrift.errors import InputError, first_line

MAX_LINE_CHARACTERS = 50_000_000  # Also the limit for a document. A long novel has 3 million.

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


def content_suffix(path: Path) -> str:
    """`.csv` for both `a.CSV` and `a.csv.gz`."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in _COMPRESSED else name.suffix


@contextmanager
def open_binary(path: Path) -> Iterator[IO[bytes]]:
    try:
        with xopen(path, "rb", threads=0) as file:
            yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path}: cannot read the file: {first_line(error)}.") from None


def read_lines(path: Path, encoding: str | None, setting: str) -> Iterator[str]:
    """A text file's lines with their ends. `setting` is where the user can name an encoding."""
    with open_binary(path) as binary:
        file = io.TextIOWrapper(binary, encoding or "utf-8", newline="")
        try:
            lines = iter(lambda: file.readline(MAX_LINE_CHARACTERS + 1), "")
            for number, line in enumerate(lines, 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{path}, line {number}: more than {MAX_LINE_CHARACTERS:,} characters "
                        "on one line. Split it."
                    )
                yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError:
            raise InputError(
                f"{path} is not {encoding or 'UTF-8'} text. Name its encoding in "
                f"{setting}.encoding, for instance cp1252 or utf-16."
            ) from None
