"""What steps hand to each other: a word's typed files, and the folders that hold them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast

import pyarrow as pa
from pydantic import BaseModel, ConfigDict

from sensedrift.errors import DamageError
from sensedrift.naming import digest, safe_name
from sensedrift.store.files import read_header, read_table, sha256

PUBLISHED = "published"  # In a job's folder, it has the files that are copied to results/.
WHOLE = "whole"  # It has a target's file as it is without the user's exclusions.


class Role(StrEnum):
    """Why a word is studied. The last four are a compound's relatives."""

    TARGET = "target"
    PLANTED = "planted"
    RANDOM = "random"
    PSEUDOWORD = "pseudoword"
    SAMPLE = "sample"  # of the text, or some further uses of a word
    MODIFIER = "modifier"
    HEAD = "head"
    MODIFIER_FAMILY = "modifier_family"
    HEAD_FAMILY = "head_family"


class Name(NamedTuple):
    target: str
    role: Role

    @property
    def file(self) -> str:
        """The name of the word's file, which is the same in every stage."""
        return f"{safe_name(self.target)}.parquet"

    @property
    def owner(self) -> str:
        """The word itself, or the one that this is a piece of."""
        return self.target.partition("\t")[0]

    def piece(self, key: object) -> "Name":
        """Name a file with some further uses of the target."""
        return Name(f"{self.target}\t{key}", Role.SAMPLE)


class Header(BaseModel):
    """What a file's readers need beside its table. It has no key, path or time."""

    model_config = ConfigDict(frozen=True, defer_build=True)


H = TypeVar("H", bound=Header)


@dataclass(frozen=True)
class File(Generic[H]):
    """One word's table. Where its checksum is known, that is verified before it is read."""

    path: Path
    checksum: str | None = None
    known_name: Name | None = None  # so that it need not be opened
    header_type: ClassVar[type[Header]] = Header

    @classmethod
    def of(cls, file: "File[Any]") -> Self:
        return cls(file.path, file.checksum, file.known_name)

    @property
    def name(self) -> Name:
        return self.known_name or Name(self._stored["target"], Role(self._stored["role"]))

    @cached_property
    def header(self) -> H:
        return cast(H, self.header_type.model_validate(self._stored))

    def table(self, columns: list[str] | None = None) -> pa.Table:
        return read_table(self.verified, columns)

    def column(self, name: str) -> list[Any]:
        return list(self.table([name])[name].to_pylist())

    def in_key(self) -> str:
        return self.checksum or sha256(self.path)

    @cached_property
    def verified(self) -> Path:
        """The path, once checked. A damaged file is touched, so that the next run looks at it."""
        if self.path.exists() and (not self.checksum or self.checksum == sha256(self.path)):
            return self.path
        with suppress(OSError):
            os.utime(self.path)
        raise DamageError(f"{self.path} is damaged. Run it again.")

    @cached_property
    def _stored(self) -> dict[str, Any]:
        return _remembered_header(self) if self.checksum else read_header(self.verified)


@lru_cache(maxsize=2**15)
def _remembered_header(file: File[Any]) -> dict[str, Any]:
    return read_header(file.verified)


F = TypeVar("F", bound=File[Any])
Files = dict[str, File[Any]]  # by their paths in a job's folder


def placed(files: Iterable[File[Any]], within: str = "") -> Files:
    """Give words' files their paths in a job's folder, or in a subfolder of that."""
    return {f"{within}/{file.name.file}".lstrip("/"): file for file in files}


@dataclass(frozen=True)
class Folder:
    """All that one job made. Words' files may lie in the cache, and not below its path."""

    path: Path
    files: Files

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    def within(self, subfolder: str, kind: type[F]) -> list[F]:
        """List the files that lie directly in a subfolder, by name."""
        names = (name for name in self.files if name.rpartition("/")[0] == subfolder)
        return [kind.of(self.files[name]) for name in sorted(names)]

    @cached_property
    def digest(self) -> str:
        return digest({name: file.checksum for name, file in self.files.items()})

    def in_key(self) -> str:
        return self.digest


@dataclass(frozen=True)
class Output:
    """A job's own folder, for what it writes without the cache."""

    path: Path

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    def published(self, name: str) -> Path:
        """Where to write the file that users find as `results/<name>`."""
        (path := self.path / PUBLISHED / name).parent.mkdir(parents=True, exist_ok=True)
        return path

    def in_key(self) -> None:
        """Add nothing to a key: no result depends on where it goes."""
