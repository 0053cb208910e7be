"""Vertical text as in ukWaC: a token a line, with tags such as `<text>` on lines of their own.

It is not XML. Only the distinct lines of a block are ever parsed.
"""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.text.files import opening
from sensedrift.text.formats.documents import Document, survey_documents
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.survey import Survey
from sensedrift.text.formats.vertical_columns import NO_LEMMA, Layout, layout_of
from sensedrift.text.formats.vertical_scopes import DOCUMENTS, Scopes
from sensedrift.text.language.letters import without_seams
from sensedrift.text.language.tags import any_part_of_speech
from sensedrift.text.language.text import Language
from sensedrift.text.records import Origin
from sensedrift.text.sentences import MAX_SENTENCE_TOKENS, ROWS, Sentences, origin_table

BLOCK_BYTES = 10 * 2**20  # Larger blocks fall out of the processor's cache.

_MARKUP = re.compile(r" *(?:<(/?\w+).*> *|<[!?].*> *)?")
_STRUCTURE = re.compile(r"(?m)^ *<(?!/?[sg]/?>)(/?\w+)[^\t\n]*>[ \r]*$")
_BREAKS = {f"{end}{name}" for name in (*DOCUMENTS, "s", "sentence") for end in ("", "/")}
_PARAGRAPHS = ("p", "/p", "paragraph", "/paragraph", "head", "/head")
_FORM = re.compile(r"^[^<\t\r\n]+", re.MULTILINE)
_SAMPLED = 2000  # characters of each document, where a file has many


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    return survey_documents(source, chain.from_iterable(_surveyed(source, e) for e in entries))


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    from sensedrift.text.formats.distinct_lines import distinct_lines  # Planning needs no numba.

    for entry in entries:
        layout, scopes = layout_of(_top(source, entry)), Scopes(entry, source)
        for block in _blocks(entry):
            line_ids, lines = distinct_lines(block)
            columns = _columns(_decoded(lines, source, entry).encode(), layout.width)
            if len((part := _parse(line_ids, columns, layout, scopes, language)).tokens):
                yield part


def _surveyed(source: Source, entry: Entry) -> Iterator[tuple[Document, str]]:
    """The file as a whole, or each of its documents if their attributes are needed."""
    top, whole = _top(source, entry), Document(entry)
    is_described = any(document.cells for document, _ in _documents([top], Scopes(entry, source)))
    is_left_out = not (entry.period or any(whole.dates)) and source.undated == "skip"
    if is_described or is_left_out:
        blocks = (_decoded(bytes(block), source, entry) for block in _blocks(entry))
        yield from _documents(blocks, Scopes(entry, source))
    else:
        yield whole, " ".join(_FORM.findall(top))


def _documents(blocks: Iterable[str], scopes: Scopes) -> Iterator[tuple[Document, str]]:
    for block in blocks:
        start = 0
        for line in chain(_STRUCTURE.finditer(block), [None]):
            if line:
                scopes.admit(line[1], line[0])
                if not scopes.counts(line[1]):
                    continue
            end = line.start() if line else len(block)
            if first := _FORM.search(block, start, end):
                forms = _FORM.findall(block, first.start(), min(end, first.start() + _SAMPLED))
                yield scopes.document, " ".join(forms)
            if line:
                scopes.step(line[1], line[0])
                start = line.end()


def _top(source: Source, entry: Entry) -> str:
    with opening.open_binary(entry.file) as file:
        top = file.read(2**18).removeprefix(b"\xef\xbb\xbf").rpartition(b"\n")[0]
    has_rows = len(re.findall(rb"(?m)^\S+\t\S+", top)) > 0.5 * top.count(b"\n")
    if not has_rows and not re.search(
        rb"(?m)^ *<(s|sentence|p|text|doc|speech)\b[^\t\n]*>\s*$", top
    ):
        raise InputError(
            f"{entry.file} is no vertical text in UTF-8 or the like: it has no word and tag on "
            "each line, and no line with <text>, <doc> or <s>."
        )
    return _decoded(top, source, entry)


def _decoded(content: bytes, source: Source, entry: Entry) -> str:
    try:
        return content.decode(opening.encoding_of(content, source.encoding or "latin-1"))
    except UnicodeError:
        raise opening.undecodable(entry.file, source.encoding, source.key) from None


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


def _parse(
    line_ids: np.ndarray,
    columns: list[pa.Array],
    layout: Layout,
    scopes: Scopes,
    language: Language,
) -> Sentences:
    """Parse a block into sentences, from the cells of its distinct lines."""
    marks = _markup(*columns[:2])
    is_token, is_scope, ends_sentence = _kinds(marks, len(columns[0]), layout, scopes)
    types, type_ids = _types([column.filter(is_token) for column in columns], layout, language)
    line_types = np.append(type_ids, np.int32(-1))[np.where(is_token, np.cumsum(is_token) - 1, -1)]
    tokens = line_types[line_ids]

    markup = np.flatnonzero(tokens < 0)
    tokens_before, markup_ids = markup - np.arange(len(markup)), line_ids[markup]
    tokens = tokens[tokens >= 0]
    starts = np.concatenate([[0], tokens_before[ends_sentence[markup_ids]], [len(tokens)]])
    if not layout.marks_sentences:
        stops = pc.is_in(types["form"], pa.array([".", "!", "?"])).to_numpy()
        starts = np.union1d(starts, np.flatnonzero(stops[tokens]) + 1)
    starts = starts[np.diff(starts, prepend=-1) > 0]
    for long in np.flatnonzero(np.diff(starts) > MAX_SENTENCE_TOKENS)[::-1]:
        cuts = np.arange(starts[long], starts[long + 1], MAX_SENTENCE_TOKENS)[1:]
        starts = np.insert(starts, long + 1, cuts)

    steps = is_scope[markup_ids]
    stretch = np.searchsorted(tokens_before[steps], starts[:-1], "right")
    origins, numbers = _origins([marks[n] for n in markup_ids[steps].tolist()], stretch, scopes)
    origin, lengths = numbers[stretch], np.diff(starts)
    kept = origin >= 0
    rows = origin[kept], lengths[kept], pa.nulls(kept.sum()), np.diff(stretch, prepend=0)[kept] != 0
    tokens = tokens if kept.all() else tokens[np.repeat(kept, lengths)]
    return Sentences(types, tokens, origin_table(origins), pa.table(rows, ROWS.names).cast(ROWS))


def _origins(
    steps: list[tuple[str, str]], stretch: np.ndarray, scopes: Scopes
) -> tuple[list[Origin], np.ndarray]:
    """The origins, and which of them each stretch between the steps has, or -1."""
    origins: dict[Origin, int] = {}
    numbers, with_text = np.full(len(steps) + 1, -1), set(np.unique(stretch).tolist())
    for at in range(len(numbers)):
        if at:
            scopes.step(*steps[at - 1])
        if at in with_text and (origin := scopes.origin):
            numbers[at] = origins.setdefault(origin, len(origins))
    return list(origins), numbers


def _columns(text: bytes, count: int) -> list[pa.Array]:
    """The first cells of each line of UTF-8. A cell that a line lacks is empty."""
    if b" \n" in (text := text.replace(b"\r", b"")):
        text = b"\n".join(line.rstrip(b" ") for line in text.split(b"\n"))
    data = np.frombuffer(text, np.uint8)
    ends_cell = (data == ord("\t")) | (data == ord("\n"))
    ends = np.flatnonzero(ends_cell)
    letters = data[~ends_cell]
    offsets = np.concatenate([[0], ends - np.arange(len(ends)), [len(letters)]]).astype(np.int32)
    cells = pa.StringArray.from_buffers(len(ends) + 1, pa.py_buffer(offsets), pa.py_buffer(letters))
    last = np.flatnonzero(data[ends] == ord("\n"))
    first = np.append(0, last[:-1] + 1)
    return [cells.take(np.where(first + n <= last, first + n, len(ends))) for n in range(count)]


def _markup(first: pa.Array, second: pa.Array) -> dict[int, tuple[str, str]]:
    """The lines that are no tokens, by number: each one's tag, such as `/s`, and its text."""
    alone = np.flatnonzero(pc.equal(second, ""))  # A token such as "<" has a tag beside it.
    matches = map(_MARKUP.fullmatch, first.take(alone).to_pylist())
    lines = zip(alone.tolist(), matches, strict=True)
    return {number: (line[1] or "", line[0]) for number, line in lines if line}


def _kinds(
    marks: dict[int, tuple[str, str]], count: int, layout: Layout, scopes: Scopes
) -> np.ndarray:
    """For each line: whether it is a token, opens or closes a scope, and ends a sentence."""
    for tag, line in marks.values():
        scopes.admit(tag, line)
    breaks = {"", *_BREAKS, *_PARAGRAPHS * (not layout.marks_sentences)}
    by_tag = {tag: scopes.counts(tag) for tag in {tag for tag, _ in marks.values()}}
    kinds, numbers = np.zeros((3, count), bool), np.fromiter(marks, int)
    kinds[0] = True
    kinds[0, numbers] = False
    kinds[1, numbers] = [by_tag[tag] for tag, _ in marks.values()]
    kinds[2, numbers] = kinds[1, numbers] | np.array([t in breaks for t, _ in marks.values()], bool)
    return kinds


def _types(
    columns: list[pa.Array], layout: Layout, language: Language
) -> tuple[pa.Table, np.ndarray]:
    """Form, lemma and part of speech of the distinct tokens, and which of them each line is."""
    form, ids = columns[0], np.arange(len(columns[0]), dtype=np.int32)
    lemma, tag = columns[layout.lemma or 0], columns[layout.tag or 0]
    if layout.has_more:
        ids = pc.binary_join_element_wise(form, tag, lemma, "\t").dictionary_encode().indices
        first = np.unique(ids := ids.to_numpy(), return_index=True)[1]
        form, tag, lemma = form.take(first), tag.take(first), lemma.take(first)
    tag = tag.dictionary_encode()
    names = tag.dictionary.to_pylist()
    classes = [any_part_of_speech(name, language.code) if layout.tag else "" for name in names]
    pos = pa.array(classes, pa.string()).take(tag.indices)
    if not layout.lemma:
        lemma = pa.array([language.token(word).lemma for word in form.to_pylist()], pa.string())
    elif layout.ends_in_class:
        lemma = pc.replace_substring_regex(lemma, "-[a-z]$", "")
    form, lemma = _without_entities(form), _without_entities(lemma)
    lemma = pc.if_else(pc.is_in(lemma, pa.array(NO_LEMMA)), form, lemma)
    odd = pc.invert(pc.or_(pc.ascii_is_alpha(lemma), pc.equal(lemma, form)))
    odd = pc.replace_with_mask(odd, odd, pc.match_substring_regex(lemma.filter(odd), "[-#_=|+]"))
    mended = map(without_seams, lemma.filter(odd).to_pylist(), form.filter(odd).to_pylist())
    lemma = pc.replace_with_mask(lemma, odd, pa.array(mended, pa.string()))
    return pa.table({"form": form, "lemma": lemma, "pos": pos}), ids


def _without_entities(words: pa.Array) -> pa.Array:
    if not pc.any(odd := pc.match_substring(words, ";")).as_py():
        return words
    plain = pa.array(map(unescape, words.filter(odd).to_pylist()), pa.string())
    return pc.replace_with_mask(words, odd, plain)
