"""Versioned files, written whole or not at all."""

import hashlib
import json
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from sensedrift.errors import DamageError, InputError

FORMAT_VERSION = 2
_HEADER = "sensedrift"

Columns = list[NDArray[Any]]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once it has been written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def sha256(path: Path) -> str:
    checksum = hashlib.sha256()
    with path.open("rb", buffering=0) as file:  # `file_digest` takes twice as long for a small one.
        while block := file.read(2**18):
            checksum.update(block)
    return checksum.hexdigest()


def as_metadata(**header: Any) -> dict[str, str]:
    """Metadata for a Parquet or safetensors file, with the format version."""
    return {_HEADER: json.dumps({"format_version": FORMAT_VERSION, **header})}


def from_metadata(metadata: dict[Any, Any] | None, path: Path) -> dict[str, Any]:
    if not (text := metadata and (metadata.get(_HEADER) or metadata.get(_HEADER.encode()))):
        raise InputError(f"{path} is not a file that sensedrift wrote. Delete it, and run again.")
    return _supported(json.loads(text), path)


def write_table(table: pa.Table, path: Path, **header: Any) -> None:
    """Write Parquet, with the format version and `header` in its metadata."""
    table = table.replace_schema_metadata(as_metadata(**header))
    with replacing(path) as scratch, scratch.open("wb") as file:
        # No column's name is that of a list's items. A dictionary makes vectors a third larger.
        pq.write_table(table, file, compression="zstd", use_dictionary=table.column_names)


@contextmanager
def _undamaged(path: Path) -> Iterator[None]:
    """Name the file, where a library fails on what is in it."""
    try:
        yield
    except (ValueError, LookupError, TypeError):
        raise DamageError(f"{path} is damaged. Run the study again, or get another copy.") from None


def read_table(path: Path, columns: list[str] | None = None) -> pa.Table:
    # Threads would double the time for a word's small file.
    with _undamaged(path), pq.ParquetFile(path, pre_buffer=False) as file:
        from_metadata(file.metadata.metadata, path)
        return file.read(columns, use_threads=False)


def read_header(path: Path) -> dict[str, Any]:
    """What `write_table` put into the file's metadata."""
    with _undamaged(path), pq.ParquetFile(path) as file:
        return from_metadata(file.metadata.metadata, path)


def write_pieces(
    pieces: Iterable[Columns], path: Path, encodings: dict[str, str], **header: Any
) -> None:
    """Write numbers that memory cannot hold at once. `encodings` has Parquet's for each column."""
    options = {
        "compression": "lz4",  # They are read many times, and zstd takes thrice as long.
        "column_encoding": encodings,
        "use_dictionary": False,
        "write_statistics": False,
    }
    with replacing(path) as scratch, scratch.open("wb") as file, ExitStack() as stack:
        writer = None
        for piece in pieces:
            table = pa.table(piece, names=list(encodings))
            fields = [field.with_nullable(False) for field in table.schema]
            schema = pa.schema(fields, as_metadata(**header))
            writer = writer or stack.enter_context(pq.ParquetWriter(file, schema, **options))
            writer.write_table(table.cast(schema), row_group_size=max(1, len(table)))


def piece_readers(path: Path) -> list[Callable[[], Columns]]:
    """A function that reads each piece. Any thread may call it."""
    metadata = pq.read_metadata(path)
    from_metadata(metadata.metadata, path)

    def read(number: int) -> Columns:
        with pq.ParquetFile(path, metadata=metadata) as file:
            return [column.to_numpy() for column in file.read_row_group(number, use_threads=False)]

    return [partial(read, number) for number in range(metadata.num_row_groups)]


def write_json(content: dict[str, Any], path: Path, *, indent: int | None = 1) -> None:
    versioned = {"format_version": FORMAT_VERSION, **content}
    with replacing(path) as scratch:
        text = json.dumps(versioned, indent=indent, ensure_ascii=False, default=str)
        scratch.write_text(text + "\n", encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    with _undamaged(path):
        content = _supported(json.loads(path.read_text(encoding="utf-8")), path)
    del content["format_version"]
    return content


def recall_json(path: Path) -> dict[str, Any]:
    """Like `read_json`, but empty where the file is missing, damaged or not ours."""
    try:
        return read_json(path)
    except (OSError, DamageError, RecursionError):
        return {}


def _supported(content: dict[str, Any], path: Path) -> dict[str, Any]:
    if content["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer sensedrift. Upgrade to read it.")
    return content
