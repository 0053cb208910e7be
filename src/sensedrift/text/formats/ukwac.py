"""Vertical text as in ukWaC: a token a line, with `<text>` and `<s>` on lines of their own.

It is not XML. Only the distinct lines of a block are ever parsed.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.text.files import opening
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.survey import Survey
from sensedrift.text.language.tags import part_of_speech
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date, Origin
from sensedrift.text.sentences import MAX_SENTENCE_TOKENS, Sentences, origin_table

BLOCK_BYTES = 10 * 2**20  # Larger blocks fall out of the processor's cache.

_MARKUP = re.compile(r" *(?:<(/?\w+).*> *)?")
_BREAKS = ("text", "/text", "s", "/s", None)  # None is an empty line.
_FORM = re.compile(r"^[^<\t\n]+", re.MULTILINE)
_TEXT_ID = re.compile(r'\bid="([^"]*)"')


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    dates, seen = [], Survey()
    for entry in entries:
        with opening.open_binary(entry.file) as file:
            top = file.read(2**18).rpartition(b"\n")[0]
        if not re.search(rb"(?m)^(\xef\xbb\xbf)?<(s|text)\b", top):
            raise InputError(
                f"{entry.file} is no vertical text: it has no line with <text> or <s>."
            )
        dates.append(entry.date(source))
        text = top.decode(opening.encoding_of(top, source.encoding or "latin-1"), "replace")
        seen.see(dates[-1], " ".join(_FORM.findall(text)))
    return seen.with_dates(dates)


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    for entry in entries:
        if (date := entry.date(source)) is None:
            continue
        document = entry.document
        for block in _blocks(entry):
            try:
                part = _parse(block, source.encoding or "latin-1", document, date)
            except UnicodeError:
                raise opening.undecodable(entry.file, source.encoding, source.key) from None
            document = part.origins["document"][-1].as_py()
            if len(part.tokens):
                yield part


def _blocks(entry: Entry) -> Iterator[bytes | memoryview]:
    """Read blocks of whole lines and, where the file marks them, whole sentences."""
    with opening.open_binary(entry.file) as file:
        rest = file.read(3).removeprefix(b"\xef\xbb\xbf")
        while len(block := rest + file.read(BLOCK_BYTES)) > len(rest):
            cut = block.rfind(b"\n</s>") + 1 or block.rfind(b"\n") + 1
            if len(block) - cut > opening.MAX_LINE_CHARACTERS:
                raise opening.too_long(entry.file)
            if cut:
                yield memoryview(block)[:cut]
            rest = block[cut:]
        yield rest + b"\n"


def _parse(block: bytes | memoryview, encoding: str, document: str, date: Date) -> Sentences:
    """Parse a block into sentences. `document` is the one that is open where the block starts."""
    from sensedrift.text.formats.distinct_lines import distinct_lines  # Planning needs no numba.

    line_ids, text = distinct_lines(block)
    columns = _columns(text.decode(opening.encoding_of(text, encoding)).encode(), 4)
    is_token, opens_text, ends_sentence = _kinds(*columns[:2])
    types, type_ids = _types(*(column.filter(is_token) for column in columns))
    line_types = np.append(type_ids, np.int32(-1))[np.where(is_token, np.cumsum(is_token) - 1, -1)]
    tokens = line_types[line_ids]

    markup = np.flatnonzero(tokens < 0)
    tokens_before, markup_ids = markup - np.arange(len(markup)), line_ids[markup]
    tokens = tokens[tokens >= 0]
    starts = np.concatenate([[0], tokens_before[ends_sentence[markup_ids]], [len(tokens)]])
    starts = starts[np.diff(starts, prepend=-1) > 0]
    for long in np.flatnonzero(np.diff(starts) > MAX_SENTENCE_TOKENS)[::-1]:
        cuts = np.arange(starts[long], starts[long + 1], MAX_SENTENCE_TOKENS)[1:]
        starts = np.insert(starts, long + 1, cuts)

    openings = opens_text[markup_ids]
    tags = columns[0].take(markup_ids[openings]).to_pylist()
    names = [document, *(match[1] if (match := _TEXT_ID.search(tag)) else document for tag in tags)]
    rows = {
        "origin": np.searchsorted(tokens_before[openings], starts[:-1], "right").astype(np.int32),
        "length": np.diff(starts).astype(np.int32),
        "text": pa.nulls(len(starts) - 1, pa.string()),
    }
    origins = origin_table(Origin(name, date) for name in names)
    return Sentences(types, tokens, origins, pa.table(rows))


def _columns(text: bytes, count: int) -> list[pa.Array]:
    """The first cells of each line of UTF-8. A cell that a line lacks is empty."""
    data = np.frombuffer(text.replace(b"\r", b""), np.uint8)
    ends_cell = (data == ord("\t")) | (data == ord("\n"))
    ends = np.flatnonzero(ends_cell)
    letters = data[~ends_cell]
    offsets = np.concatenate([[0], ends - np.arange(len(ends)), [len(letters)]]).astype(np.int32)
    cells = pa.StringArray.from_buffers(len(ends) + 1, pa.py_buffer(offsets), pa.py_buffer(letters))
    last = np.flatnonzero(data[ends] == ord("\n"))
    first = np.append(0, last[:-1] + 1)
    return [cells.take(np.where(first + n <= last, first + n, len(ends))) for n in range(count)]


def _kinds(first: pa.Array, second: pa.Array) -> np.ndarray:
    """For each line: whether it is a token, opens a text, and ends a sentence."""
    kinds = np.zeros((3, len(first)), bool)
    kinds[0] = True
    alone = np.flatnonzero(pc.equal(second, ""))  # A token such as "<" has a tag beside it.
    for index, line in zip(alone, first.take(alone).to_pylist(), strict=True):
        if markup := _MARKUP.fullmatch(line):
            kinds[:, index] = False, markup[1] == "text", markup[1] in _BREAKS
    return kinds


def _types(
    form: pa.Array, tag: pa.Array, lemma: pa.Array, rest: pa.Array
) -> tuple[pa.Table, np.ndarray]:
    """Form, lemma and part of speech of the distinct tokens, and which of them each line is."""
    ids = np.arange(len(form), dtype=np.int32)
    # PukWaC has the lemma before the tag, and then the token's number and its syntax.
    parsed = pc.ascii_is_decimal(rest)
    if pc.any(parsed).as_py():
        tag, lemma = pc.if_else(parsed, lemma, tag), pc.if_else(parsed, tag, lemma)
        joined = pc.binary_join_element_wise(form, tag, lemma, "\t")
        ids = joined.dictionary_encode().indices.to_numpy()
        first = np.unique(ids, return_index=True)[1]
        form, tag, lemma = form.take(first), tag.take(first), lemma.take(first)
    tag = tag.dictionary_encode()
    names = tag.dictionary.to_pylist()
    pos = pa.array([part_of_speech(name, "penn") for name in names], pa.string())
    lemma = pc.if_else(pc.is_in(lemma, pa.array(["", "<unknown>"])), form, lemma)
    return pa.table({"form": form, "lemma": lemma, "pos": pos.take(tag.indices)}), ids
