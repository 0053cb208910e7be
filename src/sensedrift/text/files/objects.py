"""Rows that are objects: in JSON, JSON Lines or Parquet. An inner field is named with a dot."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sensedrift.errors import InputError, first_line
from sensedrift.spelling import column_key
from sensedrift.text.files.opening import File, content_suffix, open_binary, open_text, read_lines

OBJECTS = (".parquet", ".jsonl", ".ndjson", ".json")
MAX_JSON_CHARACTERS = 500_000_000  # It is held in memory, unlike JSON Lines.

_TOO_DEEP = "its brackets go too deep. Give a flat row."

Numbered = Iterator[tuple[int, Any]]


def read_objects(
    file: File, encoding: str | None, setting: str, wanted: set[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's number, and its cells by `column_key`. The rows have one of the `wanted`."""
    if content_suffix(file) == ".parquet":
        rows = _parquet(file)
    elif _has_lines(file, encoding, setting):
        rows = _json_lines(file, encoding, setting)
    else:
        rows = enumerate(_rows_in(_json(file, encoding, setting), wanted), 1)
    number = 0
    try:
        for number, row in rows:
            if not isinstance(row, dict):
                raise InputError(f"{file}, row {number}: not a JSON object, with named fields.")
            if row:
                yield number, dict(_cells(row))
    except RecursionError:
        raise InputError(f"{file}, row {number}: {_TOO_DEEP}") from None
    except UnicodeError:
        what = "a cell holds broken Unicode. Mend or remove it."
        raise InputError(f"{file}, row {number}: {what}") from None


def as_cell(value: object) -> str:
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, list):
        return " ".join(map(as_cell, value))
    if isinstance(value, bytes):
        return value.decode()
    # Through bytes, so that half of a surrogate pair is noticed here.
    return "" if value is None else str(value).encode().decode()


def _cells(row: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in row.items():
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            names = dict.fromkeys(name for item in value for name in item)
            value = {name: [item[name] for item in value if name in item] for name in names}
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        else:
            yield column_key(f"{prefix}{key}"), as_cell(value)


def _parquet(file: File) -> Numbered:
    try:
        with open_binary(file) as binary:
            batches = pq.ParquetFile(binary).iter_batches(256)
            yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
    except pa.ArrowException as error:
        raise InputError(f"{file}: cannot read it: {first_line(error)}") from None


def _has_lines(file: File, encoding: str | None, setting: str) -> bool:
    """Whether it has an object a line. Either kind of file is often named as the other."""
    with open_text(file, encoding, setting) as text:
        top = text.read(2**20).lstrip("\ufeff \t\r\n")
    first, _, rest = top.partition("\n")
    if content_suffix(file) != ".json":
        return not top.startswith("[")
    return first.rstrip().endswith("}") and rest.lstrip().startswith("{") and top[0] == "{"


def _json_lines(file: File, encoding: str | None, setting: str) -> Numbered:
    for number, line in enumerate(read_lines(file, encoding, setting), 1):
        try:
            yield number, json.loads(line) if line.strip() else {}
        except RecursionError:
            raise InputError(f"{file}, row {number}: {_TOO_DEEP}") from None
        except ValueError:
            what = "not a JSON object. JSON Lines has one on each line."
            raise InputError(f"{file}, row {number}: {what}") from None


def _json(file: File, encoding: str | None, setting: str) -> Any:
    blocks: list[str] = []
    with open_text(file, encoding, setting) as text:
        while block := text.read(2**20):
            blocks.append(block)
            if len(blocks) * 2**20 > MAX_JSON_CHARACTERS:
                raise InputError(
                    f"{file} has over {MAX_JSON_CHARACTERS:,} characters. Save it as JSON Lines."
                )
    try:
        return json.loads("".join(blocks).removeprefix("\ufeff"), strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"{file}, line {error.lineno}: not whole JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{file}: its brackets go too deep, or a number is too long.") from None


def _rows_in(content: Any, wanted: set[str]) -> list[Any]:
    """Find the rows: a list, one in a wrapper, rows by their ids, columns, or a lone object."""
    if not isinstance(content, dict):
        return content if isinstance(content, list) else [content]
    values, tops = list(content.values()), {name.partition(".")[0] for name in wanted}
    if {"columns", "data"} <= content.keys() <= {"columns", "data", "index"}:
        return [dict(zip(content["columns"], row, strict=False)) for row in content["data"]]
    if tops.isdisjoint(map(column_key, content)):
        if all(isinstance(v, dict) and not tops.isdisjoint(map(column_key, v)) for v in values):
            return [{"id": key} | row for key, row in content.items()]
        lists = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
        return lists[0] if len(lists) == 1 else [content]
    shapes = {
        len(v) if isinstance(v, list) else tuple(v) if isinstance(v, dict) else None for v in values
    }
    if len(shapes) == 1 and None not in shapes:
        return list(pd.DataFrame(content, dtype=object).to_dict("records"))
    return [content]
