"""Open users' files, compressed or inside a zip, where they lie."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from backports import zstd

from sensedrift.errors import InputError, first_line

File = Path | zipfile.Path

MAX_LINE_CHARACTERS = 50_000_000  # Also the limit for a table's cell. A long novel has 3 million.

NOT_TEXT = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".epub", ".tar", ".tgz", ".7z", ".rar")

_HARMLESS_BYTES, _MOST_PACKING = 20 * 2**20, 100  # Word and Excel pack 5 to 30 times.
_LONG_WINDOW = {zstd.DecompressionParameter.window_log_max: 31}  # as `zstd --long=31` writes
_COMPRESSED: dict[str, Any] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": partial(zstd.open, options=_LONG_WINDOW),
}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)


class EncodingError(InputError):
    """A file is not in the encoding that it is read in."""


def content_name(name: str) -> PurePosixPath:
    """The name without its compression suffix: `a.csv` for `a.csv.gz`."""
    path = PurePosixPath(name)
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


def content_suffix(file: File) -> str:
    return content_name(file.name).suffix.lower()


@contextmanager
def refusing_damage(file: File) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, RuntimeError) as error:  # The last is for a zip that needs a password.
        raise InputError(
            f"{file} is cut short, damaged or unreadable: {first_line(error)}."
        ) from None


@contextmanager
def open_binary(file: File) -> Iterator[IO[bytes]]:
    with refusing_damage(file), file.open("rb") as raw:
        if not (codec := _COMPRESSED.get(file.suffix.lower())):
            yield raw
        elif not raw.read(1):
            raise EOFError("it is empty")
        else:
            raw.seek(0)
            with codec(raw, "rb") as unpacked:
                yield unpacked


def too_long(file: File, place: str = "") -> InputError:
    return InputError(
        f"{file}{place}: more than {MAX_LINE_CHARACTERS:,} characters on one line. Split it."
    )


def undecodable(file: File, encoding: str | None, setting: str) -> InputError:
    """A file that the config does not name has no `setting`."""
    naming = f", or name its encoding, such as cp1252 or utf-16, in {setting}.encoding"
    naming = naming * bool(setting) + " or with --encoding" * (setting == "data")
    return EncodingError(f"{file} is not {encoding or 'UTF-8'} text. Save it as UTF-8{naming}.")


def encoding_of(sample: bytes, named: str) -> str:
    """UTF-8 if the sample is that, or else the `named` encoding. A corpus often mixes the two."""
    from charset_normalizer import from_bytes

    as_utf8 = from_bytes(sample, cp_isolation=["utf_8"], threshold=9, preemptive_behaviour=False)
    if sample.isascii():  # In UTF-16 it would have NULs.
        return "utf-8" if "a".encode(named) != b"a" and b"\0" not in sample else named
    return "utf-8" if as_utf8 else named


def refuse_bomb(path: File, archive: zipfile.ZipFile, most: int) -> None:
    """Refuse an office file that unpacks to over `most` bytes, or to far more than a text would."""
    members = archive.infolist()
    packed = sum(member.compress_size for member in members)
    size = sum(member.file_size for member in members)  # zipfile unpacks no more than that.
    if size > min(most, max(_HARMLESS_BYTES, _MOST_PACKING * packed)):
        raise InputError(
            f"{path} would unpack to {size / 2**20:,.0f} MB, which is too much. Split it, or save "
            "it as plain text."
        )


def _first_beyond_ascii(file: File) -> bytes:
    with open_binary(file) as binary:
        blocks = iter(lambda: binary.read(2**20) + binary.readline(2**20), b"")
        return next((block for block in blocks if not block.isascii() or b"\0" in block), b"")


@contextmanager
def open_text(file: File, encoding: str | None, setting: str) -> Iterator[IO[str]]:
    """Open a text file. `setting` is where the user can name an encoding."""
    if content_suffix(file) in NOT_TEXT:
        raise InputError(f"{file} is not plain text. Save or unpack it as that.")
    used = encoding_of(_first_beyond_ascii(file), encoding) if encoding else "utf-8"
    with open_binary(file) as binary:
        try:
            yield io.TextIOWrapper(binary, used, newline="")
        except UnicodeError:
            raise undecodable(file, encoding, setting) from None


def read_lines(file: File, encoding: str | None, setting: str) -> Iterator[str]:
    """A text file's lines with their ends."""
    with open_text(file, encoding, setting) as text:
        lines = iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), "")
        for number, line in enumerate(lines, 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise too_long(file, f", line {number}")
            if number == 1 and 3 * line.count("\0") > len(line) > 2:  # UTF-16 without its mark
                raise UnicodeError
            yield line.removeprefix("\ufeff") if number == 1 else line
