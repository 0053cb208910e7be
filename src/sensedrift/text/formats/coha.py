"""COHA and CCOHA: a zip for each decade, of texts named `<genre>_<year>_<id>.txt`."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from ftfy.fixes import unescape_html

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.spelling import nfc
from sensedrift.text.formats.documents import Document, survey_documents
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.survey import Survey
from sensedrift.text.language.inline_tags import at_punctuation
from sensedrift.text.language.tags import part_of_speech
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date, Origin, Sentence, Token
from sensedrift.text.sentences import Sentences, after_a_gap, collect

_NAME = re.compile(r"([a-z]+)_(\d{4})_.*", re.IGNORECASE)
_ID = re.compile(r"\s*(@@|##)\d+")
_TAGGED = re.compile(r"[^\t ]*( [^\t ]*){0,2}(\t[^\t]*)+")
_NUMBERS = re.compile(r"(\d+\t){2}\d+\s*")
# Ten of every 200 tokens are blanked out with "@".
_BREAKS = ("@", "<p>", "</p>", "<h>", "</h>", "<>", "<eos>")
_BREAK_IN_TEXT = re.compile(r"(?<!\S)(?:@|</?[ph]>|<>|<eos>|q!|(?:@@|##)\d+)(?!\S)", re.IGNORECASE)


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    return survey_documents(source, ((_document(entry), "") for entry in entries))


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    def sentences() -> Iterator[Sentence]:
        for entry in entries:
            if origin := _document(entry).origin(source):
                lines = entry.lines(source, "cp1252")  # CCOHA is UTF-8.
                top = list(islice(lines, 20))
                if top and all(_NUMBERS.fullmatch(row) for row in top[1:] or top):
                    raise InputError(
                        f"{entry.file} has only numbers, as COHA's database edition does. "
                        "Give the edition with words, lemmas and tags, or the plain text."
                    )
                if _is_tagged(top):
                    yield from _tagged(chain(top, lines), origin)
                else:
                    for line in chain(top, lines):
                        for passage in _BREAK_IN_TEXT.split(line):
                            yield from after_a_gap(language.sentences(passage, origin))

    return collect(sentences())


def _is_tagged(top: list[str]) -> bool:
    """Whether most rows are a few short cells. The plain-text versions have long lines."""
    rows = [line for line in top if line.strip() and not _ID.match(line)]
    return 2 * sum(bool(_TAGGED.fullmatch(row)) for row in rows) > len(rows)


def _document(entry: Entry) -> Document:
    name = _NAME.fullmatch(entry.file.name)
    date = Date(int(name[2]), int(name[2])) if name else None
    cells = {"genre": name[1].lower() if name else ""}
    return Document(entry, cells, date, entry.file.name.split(".")[0])


def _tagged(lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    """Group tagged rows into sentences, by CCOHA's end marks or by COHA's punctuation."""
    tokens: list[Token] = []
    marks_ends = after_gap = False
    for row in chain(map(_row, lines), ["<p>"]):
        if isinstance(row, Token):
            tokens.append(row)
        elif row:
            marks_ends = marks_ends or row == "<eos>"
            for sentence in filter(None, [tokens] if marks_ends else at_punctuation(tokens)):
                yield Sentence(origin, sentence, after_gap=after_gap)
                after_gap = False
            tokens, after_gap = [], after_gap or row == "@"


@lru_cache(maxsize=500_000)
def _row(line: str) -> Token | str:
    """A token, one of the `_BREAKS`, or "" for junk."""
    cells = nfc(line).replace("\0", "").replace("<nul>", "").split("\t")
    if len(cells) >= 5 and cells[0].isdecimal() and cells[1].isdecimal() and cells[4].strip():
        del cells[:2]  # The ids of the text and the token.
    form, lemma, tag = (cell.strip() for cell in [*cells, "", ""][:3])
    if form.lower() in _BREAKS:
        return form.lower()
    if not form or form == "q!" or _ID.match(form):
        return ""
    return Token(unescape_html(form), unescape_html(lemma or form), part_of_speech(tag, "claws"))
