"""From a zip or a folder that someone sent to an archive that is known to be whole."""

import io
import shutil
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from sensedrift.cli.archives.index import LAYOUT, Index
from sensedrift.errors import InputError, first_line
from sensedrift.layout import ARCHIVED, RECORD
from sensedrift.store.files import read_json, sha256

M = TypeVar("M", bound=BaseModel)

_MOST_TIMES, _ALWAYS = 100, 50 * 10**6  # A zip may unpack to so many times its size, or bytes.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # The others unpack without a bound.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)
_AGAIN = "Get the archive again."


class Record(BaseModel):
    """What a repeat reads in `run.json`."""

    config: dict[str, Any]
    checksums: dict[str, str]
    versions: dict[str, str]
    code: dict[str, str | None]


@dataclass
class Archive:
    folder: Path
    index: Index
    record: Record

    def file(self, name: Path | str) -> Path:
        """A member, once it is known to be as it was written."""
        member = Path(name).as_posix()
        file = _member(self.folder, member)
        checksum = self.index.members.get(member) or self.record.checksums.get(member)
        if checksum and sha256(file) != checksum:
            raise InputError(f"{file} is damaged, or was edited. {_AGAIN}")
        return file


def opened(archive: Path, directory: Path) -> Archive:
    """Open an archive, unpacking a zip in the `directory`. It may lie in a folder within that."""
    if not archive.exists():
        raise InputError(f"{archive} does not exist.")
    folder = (archive if archive.is_dir() else _unpacked(archive, directory)).resolve()
    names = [file.relative_to(folder).as_posix() for file in folder.glob(f"*/{RECORD}")]
    if not (folder / RECORD).exists() and len(names) == 1:
        folder = (folder / names[0]).parents[1]
    if not (folder / RECORD).exists():
        raise _no_archive(archive)
    if (index := _read(Index, folder, ARCHIVED)).layout > LAYOUT:
        raise InputError(f"{archive} was written by a newer sensedrift. Upgrade to repeat it.")
    whole = Archive(folder, index, _read(Record, folder, RECORD))
    whole.file(RECORD)
    return whole


def _member(folder: Path, name: Path | str) -> Path:
    file = folder / name
    if not (file.is_file() and file.resolve().is_relative_to(folder)):
        raise InputError(f"the archive in {folder} lacks {name}. {_AGAIN}")
    return file


def _read(kind: type[M], folder: Path, name: Path) -> M:
    file = _member(folder, name)
    try:
        return kind.model_validate(read_json(file))
    except ValidationError as error:
        problem = error.errors()[0]
        what = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
    except (ValueError, LookupError, TypeError, RecursionError):
        what = "it is not sensedrift's JSON"
    raise InputError(f"{file} is damaged ({what}). {_AGAIN}")


def _unpacked(archive: Path, directory: Path) -> Path:
    """Unpack whole or not at all. A former folder that differs, perhaps by an edit, stays."""
    name = f"archive-{sha256(archive)[:8]}"
    limit = max(_ALWAYS, _MOST_TIMES * archive.stat().st_size)
    with _refusing_damage(archive):
        packed = zipfile.ZipFile(archive)
    with packed:
        inner, members = _members(packed, archive, limit)
        folders = (directory / (f"{name}-{n}" if n > 1 else name) for n in count(1))
        folder = next(f for f in folders if not f.exists() or _holds(f, members))
        if not folder.exists():
            scratch = directory / f".{uuid.uuid4().hex}.tmp"
            try:
                for path, member in members.items():
                    (scratch / path).parent.mkdir(parents=True, exist_ok=True)
                    with (scratch / path).open("wb") as file:
                        file.writelines(_blocks(inner, member, archive))
                scratch.rename(folder)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    return folder


def _members(
    packed: zipfile.ZipFile, archive: Path, limit: int, *, is_inner: bool = False
) -> tuple[zipfile.ZipFile, dict[PurePosixPath, zipfile.ZipInfo]]:
    """The zip that has the study, and its files by their paths from the study's folder."""
    files = {
        path: member
        for member in packed.infolist()
        if not member.is_dir() and "__MACOSX" not in (path := PurePosixPath(member.filename)).parts
    }
    if (size := sum(member.file_size for member in files.values())) > limit:
        raise InputError(
            f"{archive} would unpack to {size / 1e6:,.0f} MB, over {_MOST_TIMES} times its size. "
            "If you trust it, unpack it yourself and name its folder."
        )
    if any(member.compress_type not in _METHODS for member in files.values()):
        raise InputError(f"{archive} is damaged, or packed in an unusual way. {_AGAIN}")
    if any(path.is_absolute() or ".." in path.parts for path in files):
        raise InputError(f"{archive} has a file that would land outside its folder. {_AGAIN}")
    studies = [path.parents[1] for path in files if path.parts[-2:] == RECORD.parts]
    zips = [member for path, member in files.items() if path.suffix.lower() == ".zip"]
    if not studies and len(zips) == 1 and not is_inner:
        content = io.BytesIO(b"".join(_blocks(packed, zips[0], archive)))
        with _refusing_damage(archive):
            inner = zipfile.ZipFile(content)
        return _members(inner, archive, limit, is_inner=True)
    tops = [top for top in studies if not any(other in top.parents for other in studies)]
    if len(tops) != 1:
        raise _no_archive(archive)
    return packed, {p.relative_to(tops[0]): m for p, m in files.items() if tops[0] in p.parents}


def _blocks(packed: zipfile.ZipFile, member: zipfile.ZipInfo, archive: Path) -> Iterator[bytes]:
    """Read a member in blocks. zipfile stops at the declared size, and checks the CRC."""
    with _refusing_damage(archive), packed.open(member) as file:
        while block := file.read(2**20):
            yield block


def _holds(folder: Path, members: dict[PurePosixPath, zipfile.ZipInfo]) -> bool:
    return all(
        (file := folder / path).is_file()
        and file.stat().st_size == member.file_size
        and zlib.crc32(file.read_bytes()) == member.CRC
        for path, member in members.items()
    )


@contextmanager
def _refusing_damage(archive: Path) -> Iterator[None]:
    """Report a damaged zip. Wrap only reading, lest a full disk be taken for damage."""
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        why = f"{first_line(error):.100}"
        raise InputError(f"{archive} is damaged, or no zip ({why}). {_AGAIN}") from None


def _no_archive(archive: Path) -> InputError:
    return InputError(
        f"{archive} is no archive that `sensedrift archive` wrote: it has no single {RECORD}."
    )
