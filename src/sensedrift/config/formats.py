"""The input formats. Each has one line here, and one module in `formats/`."""

from typing import NamedTuple


class Format(NamedTuple):
    keys: tuple[str, ...]  # the config keys that it reads
    suffixes: tuple[str, ...]  # of the files that it reads in a folder
    ready_made: bool = False
    tagged: bool = False  # with parts of speech
    layout: bool = False  # Its files belong together, and others may lie among them.
    language: str | None = None  # of the one corpus that has this format
    token_bytes: int = 5  # roughly, for a dry run's estimates


TABLES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx", ".xls", ".ods")

_CATALOGUED = ("path", "encoding", "catalogue", "columns", "metadata", "where")
_ANYWHERE = (*_CATALOGUED, "paths")
_DATED_PATHS = (*_ANYWHERE, "date_pattern")

FORMATS = {
    "sotu": Format(("metadata", "where"), (), language="en"),
    "text": Format((*_DATED_PATHS, "lines"), (".txt", ".text", ".md", ".docx", ".pdf")),
    "alto": Format(_DATED_PATHS, (".xml", ".alto"), token_bytes=120),
    "table": Format(_ANYWHERE, (*TABLES, ".zst")),
    "tei": Format(_DATED_PATHS, (".xml", ".tei"), tagged=True, token_bytes=8),
    "conllu": Format(_DATED_PATHS, (".conllu", ".conll"), tagged=True, token_bytes=60),
    "ukwac": Format(
        _DATED_PATHS, (".xml", ".vert", ".vrt", ".txt", ""), tagged=True, token_bytes=15
    ),
    "coha": Format(
        (*_CATALOGUED, "date_pattern"), (".txt",), tagged=True, language="en", token_bytes=9
    ),
    "dta": Format(
        (*_CATALOGUED, "date_pattern"),
        (".xml", ".tcf", ".tabs"),
        tagged=True,
        language="de",
        token_bytes=150,
    ),
    "semeval": Format(("path", "encoding"), (".txt",), tagged=True, layout=True),
    "wug": Format(
        ("path", "encoding"), (".csv", ".tsv"), ready_made=True, layout=True, token_bytes=50
    ),
    "uses": Format(_ANYWHERE, TABLES, ready_made=True),
}
