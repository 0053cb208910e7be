"""What stages hand to each other: folders, and shards with a typed file for each target."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

import pyarrow as pa
from pydantic import BaseModel, ConfigDict

from sensedrift.naming import digest, safe_name, stable_seed
from sensedrift.store.files import read_header, read_table, sha256, write_table

PUBLISHED = "published"  # In a job's folder, it has the files that are copied to results/.
WHOLE = "whole"  # It has a target's file as it is without the user's exclusions.


class Name(NamedTuple):
    target: str
    role: str

    @property
    def file(self) -> str:
        """It is the same in every stage."""
        return f"{safe_name(self.target)}.parquet"

    def piece(self, key: object) -> "Name":
        """That of a file with some further uses of the target."""
        return Name(f"{self.target}\t{key}", "sample")


class Header(BaseModel):
    """What a file's readers need beside its table. It has no key, path or time."""

    model_config = ConfigDict(frozen=True, defer_build=True)


H = TypeVar("H", bound=Header)


@dataclass(frozen=True)
class File(Generic[H]):
    """One target's table."""

    path: Path
    checksum: str | None = None

    header_type: ClassVar[type[Header]] = Header

    @property
    def name(self) -> Name:
        return Name(self._stored["target"], self._stored["role"])

    @cached_property
    def header(self) -> H:
        return cast(H, self.header_type.model_validate(self._stored))

    def table(self, columns: list[str] | None = None) -> pa.Table:
        return read_table(self.path, columns)

    def column(self, name: str) -> list[Any]:
        return list(self.table([name])[name].to_pylist())

    def in_key(self) -> str:
        return self.checksum or sha256(self.path)

    @cached_property
    def _stored(self) -> dict[str, Any]:
        return read_header(self.path)


F = TypeVar("F", bound=File[Any], covariant=True)


@dataclass(frozen=True)
class Folder:
    """All that one job made."""

    path: Path
    checksums: dict[str, str]  # by the paths inside it

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    @cached_property
    def digest(self) -> str:
        return digest(self.checksums)

    def in_key(self) -> str:
        return self.digest


@dataclass
class Shard(Generic[F]):
    """The targets' files of one shard, or of several, in the order of their names."""

    kind: type[F]
    folders: list[Folder]
    inside: str = "."  # a subfolder of each

    def __iter__(self) -> Iterator[F]:
        return (self.kind(*self._files[name]) for name in sorted(self._files))

    def __len__(self) -> int:
        return len(self._files)

    def __contains__(self, name: Name) -> bool:
        return name.file in self._files

    def __getitem__(self, name: Name) -> F:
        return self.kind(*self._files[name.file])

    def whole(self, name: Name) -> F:
        """With any uses that the user excluded."""
        return self._whole[name] if name in self._whole else self[name]

    def within(self, subfolder: str) -> "Shard[F]":
        return Shard(self.kind, self.folders, subfolder or ".")

    def by_model(self, models: list[str]) -> "dict[str, Shard[F]]":
        """Of folders that end in `<model>/<shard>`."""
        return {
            name: Shard(
                self.kind, [f for f in self.folders if f.path.parent.name == safe_name(name)]
            )
            for name in models
        }

    @cached_property
    def _whole(self) -> "Shard[F]":
        return self.within(WHOLE)

    @cached_property
    def _files(self) -> dict[str, tuple[Path, str]]:
        return {
            path.name: (folder.path / path, checksum)
            for folder in self.folders
            for name, checksum in folder.checksums.items()
            if str((path := Path(name)).parent) == self.inside
        }


@dataclass(frozen=True)
class Place(Generic[F]):
    """Where one target's file is to go."""

    path: Path
    name: Name

    def write(self, table: pa.Table, header: Header, path: Path | None = None) -> None:
        write_table(table, path or self.path, **self.name._asdict(), **header.model_dump())


@dataclass(frozen=True)
class Output:
    """The folder that a job is to fill."""

    path: Path

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    def published(self, name: str) -> Path:
        """Where to write the file that users find as `results/<name>`."""
        (path := self.path / PUBLISHED / name).parent.mkdir(parents=True, exist_ok=True)
        return path


@dataclass(frozen=True)
class Out(Generic[F]):
    """The shard that a job is to fill."""

    path: Path

    def __getitem__(self, name: Name) -> Place[F]:
        return Place(self.path / name.file, name)

    def within(self, subfolder: str) -> "Out[F]":
        return Out(self.path / subfolder)


class ShardFilter(NamedTuple):
    """Which of the words that a job draws are its own."""

    shard: int
    shards: int

    def has(self, word: str) -> bool:
        return shard_of(word, self.shards) == self.shard


def shard_of(name: str, shards: int) -> int:
    """A word stays in its shard whatever other words there are."""
    return stable_seed(name) % shards
