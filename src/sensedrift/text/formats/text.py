"""Files of running text: plain, from Word, in PDF or in ALTO."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.text.files.alto import alto_lines, is_alto
from sensedrift.text.files.opening import content_suffix
from sensedrift.text.files.pdf import PAGES, SCANNED, pdf_lines
from sensedrift.text.files.word import word_lines
from sensedrift.text.formats import news
from sensedrift.text.formats.documents import Document, survey_documents
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.survey import Survey
from sensedrift.text.language.notices import book_lines
from sensedrift.text.language.text import Language, readable
from sensedrift.text.records import Sentence
from sensedrift.text.sentences import Sentences, collect

_PASSAGE_CHARACTERS = 1_000_000
_VERTICAL = re.compile(r"\S+(?:\t\S+){2,}\s*")
_MOST_NAMED = 5  # files in a warning


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    empty, scans, partly = list[str](), list[str](), list[str]()

    def documents() -> Iterator[tuple[Document, str]]:
        for entry in entries:
            counts, has_text = Counter[str](), False
            for document, passages in _documents(source, entry, counts):
                has_text = True
                yield document, readable(next(passages))
            if not has_text:
                (scans if counts[PAGES] else empty).append(entry.name)
            elif 2 * counts[SCANNED] > counts[PAGES]:
                partly.append(entry.name)

    result = survey_documents(source, documents())
    what = "hold no text in ALTO" if source.format == "alto" else "are empty"
    result.warnings += [f"left out {len(empty)} files that {what}."] * bool(empty)
    for names, fault in (
        (scans, "left out {} files that are scanned PDFs without a text layer"),
        (partly, "{} PDFs are mostly scans without a text layer, so little of them is read"),
    ):
        listed = ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)
        warning = f"{fault.format(len(names))}: {listed}. Run OCR on them, as OCRmyPDF does."
        result.warnings += [warning] * bool(names)
    return result


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    def sentences(entry: Entry) -> Iterator[Sentence]:
        counts, date = Counter[str](), None
        is_word = content_suffix(entry.file) == ".docx" and source.lines == "wrapped"
        lines = "paragraphs" if is_word else source.lines
        for document, passages in _documents(source, entry, counts):
            if origin := document.origin(source):
                date = origin.date
                for passage in passages:
                    yield from language.sentences(passage, origin, lines)
        if date:
            language.repairs[date].update(counts - Counter({PAGES: counts[PAGES]}))

    return collect(chain.from_iterable(map(sentences, entries)))


def _documents(
    source: Source, entry: Entry, counts: Counter[str]
) -> Iterator[tuple[Document, Iterator[str]]]:
    """Yield the file with its passages, or else each of its news articles."""
    lines = book_lines(_lines(source, entry, counts), counts)
    rest = filter(str.strip, _passages(lines, source.lines))
    if not (first := next(rest, "")):
        return
    passages = chain([first], rest)
    if not news.is_export(first):
        yield Document(entry), passages
        return
    articles = news.articles(line for passage in passages for line in passage.splitlines())
    for number, (cells, date, text) in enumerate(articles, 1):
        yield Document(entry, cells, date, f"{entry.document}/{number}", is_part=True), iter([text])


def _lines(source: Source, entry: Entry, counts: Counter[str]) -> Iterator[str]:
    if source.format == "alto":
        return alto_lines(entry.file)
    if content_suffix(entry.file) == ".pdf":
        return pdf_lines(entry.file, counts)
    if content_suffix(entry.file) == ".docx":
        return iter(word_lines(entry.file))
    top = list(islice(lines := entry.lines(source), 20))
    if 2 * sum(bool(_VERTICAL.fullmatch(line)) for line in top) > max(len(top), 5):
        raise InputError(f'{entry.file} has a word a line. Set "{source.key}.format: ukwac".')
    return alto_lines(entry.file) if is_alto("".join(top)) else chain(top, lines)


def _passages(lines: Iterable[str], kind: str) -> Iterator[str]:
    """Join lines into passages of many pages. An endless paragraph is cut at a likely full stop."""
    passage, size = [], 0
    for line in lines:
        passage.append(line)
        size += len(line)
        if size > _PASSAGE_CHARACTERS and (
            kind != "wrapped"
            or line.rstrip().endswith((".", "!", "?"))
            or size > 2 * _PASSAGE_CHARACTERS
        ):
            yield "".join(passage)
            passage, size = [], 0
    yield "".join(passage)
