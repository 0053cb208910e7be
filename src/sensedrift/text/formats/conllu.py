"""CoNLL-U, dated by `# date = …` or `# year = …` comments, or else by the files' paths."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from conllu import parse_token_and_metadata
from conllu.exceptions import ParseException
from conllu.models import TokenList

from sensedrift.config.sources import Source
from sensedrift.errors import InputError, first_line
from sensedrift.spelling import nfc
from sensedrift.text.dates import parse_date
from sensedrift.text.formats.documents import Document, survey_documents
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.survey import Survey
from sensedrift.text.language.letters import without_seams
from sensedrift.text.language.particles import JOINS_PARTICLES, with_particle
from sensedrift.text.language.tags import part_of_speech
from sensedrift.text.language.text import Language
from sensedrift.text.records import Origin, Sentence, Token
from sensedrift.text.sentences import Sentences, collect

_FORM = re.compile(r"^\d+\t([^\t]*)", re.MULTILINE)
_PARTICLE_LINKS = ("compound:prt", "compound:preverb", "svp", "avz", "prt")
_DATE_KEYS = ("date", "year", "meta::date", "meta::year", "meta::datecreated")


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    blocks = (block for entry in entries for block in _blocks(source, entry))
    texts = ((document, " ".join(_FORM.findall(text))) for document, _, text in blocks)
    return survey_documents(source, texts)


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    def sentences(entry: Entry) -> Iterator[Sentence]:
        for document, blocks in groupby(_blocks(source, entry), itemgetter(0)):
            if not (origin := document.origin(source)):
                continue
            for _, number, text in blocks:
                try:
                    yield _sentence(parse_token_and_metadata(nfc(text)), origin, language.code)
                except (ParseException, KeyError) as error:
                    place = f"{entry.file}, near line {number}"
                    raise InputError(f"{place}: not CoNLL-U: {first_line(error)}") from None

    return collect(sentence for entry in entries for sentence in sentences(entry))


def _blocks(source: Source, entry: Entry) -> Iterator[tuple[Document, int, str]]:
    """Each sentence's document, first line's number, and lines."""
    name, stated = "", None
    lines = enumerate(entry.lines(source), 1)
    for filled, block in groupby(lines, lambda row: bool(row[1].strip())):
        rows = list(block)
        comments = [line[1:].partition("=") for _, line in rows if line.startswith("#")]
        values = {key.strip().lower(): value.strip() for key, _, value in comments}
        if "newdoc" in values or "newdoc id" in values:
            name, stated = f"{entry.document}/{values.get('newdoc id') or rows[0][0]}", None
        for written in (values[key] for key in _DATE_KEYS if key in values):
            if not (stated := parse_date(written)) and source.undated == "error":
                raise InputError(
                    f'{entry.file}, near line {rows[0][0]}: cannot read the date "{written:.40}". '
                    f'Use a four-digit year, or set "{source.key}.undated: skip".'
                )
        if filled and len(rows) > len(comments):
            text = "".join(line for _, line in rows if not line.startswith("#"))
            yield Document(entry, {}, stated, name, is_part=bool(name or stated)), rows[0][0], text


def _sentence(rows: TokenList, origin: Origin, code: str) -> Sentence:
    """Build a sentence. A contraction is split (zu dem) unless its words spell it (do|n't)."""
    words = {row["id"]: row for row in rows if isinstance(row["id"], int)}
    if len(words) < sum(isinstance(row["id"], int) for row in rows):
        raise ParseException("token ids repeat. Put an empty line between sentences.")
    glued = {number for number, row in words.items() if _no_space_after(row)}
    for row in rows:
        if isinstance(row["id"], tuple) and row["id"][1] == "-":
            first, _, last = row["id"]
            if "".join(words[number]["form"] for number in range(first, last + 1)) == row["form"]:
                glued.update(range(first, last))
            if _no_space_after(row):
                glued.add(last)
    text = "".join(row["form"] + ("" if number in glued else " ") for number, row in words.items())
    lemmas = {number: without_seams(row["lemma"], row["form"]) for number, row in words.items()}
    for row in words.values() if code in JOINS_PARTICLES else ():
        if row.get("deprel") in _PARTICLE_LINKS and (verb := row.get("head")) in words:
            lemmas[verb] = with_particle(row["form"], words[verb]["form"], lemmas[verb])
    tokens = [
        Token(row["form"], lemmas[number], part_of_speech(row["upos"] or "", "universal"))
        for number, row in words.items()
    ]
    return Sentence(origin, tokens, text.rstrip(" "))


def _no_space_after(row: dict) -> bool:
    return (row.get("misc") or {}).get("SpaceAfter") == "No"
