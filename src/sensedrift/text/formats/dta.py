"""The Deutsches Textarchiv, as TCF or DDC-tabs. Forms are in their modern spelling."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from xml.etree import ElementTree

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.spelling import nfc
from sensedrift.text.dates import parse_date
from sensedrift.text.files.opening import content_suffix, open_binary
from sensedrift.text.formats.documents import Document, survey_documents
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.survey import Survey
from sensedrift.text.language.tags import part_of_speech
from sensedrift.text.language.text import Language
from sensedrift.text.records import Sentence, Token
from sensedrift.text.sentences import Sentences, collect

_DDC = "%%$DDC:"
_LAYERS = ("token", "lemma", "tag", "correction")


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    return survey_documents(source, ((_document(source, entry), "") for entry in entries))


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    return collect(
        Sentence(origin, language.with_particles(tokens))
        for entry in entries
        if (origin := _document(source, entry).origin(source))
        for tokens in (_tabs(source, entry) if _is_tabs(entry) else _tcf(entry))
    )


def _is_tabs(entry: Entry) -> bool:
    return content_suffix(entry.file) == ".tabs"


def _document(source: Source, entry: Entry) -> Document:
    if _is_tabs(entry):
        lines = entry.lines(source)
        header = takewhile(lambda line: line.startswith("%%") or not line.strip(), lines)
        dates = (line.partition("=")[2] for line in header if line.startswith(f"{_DDC}meta.date_="))
    else:
        # The book's date is in its source description. The other one is the digital edition's.
        dates = (
            date.text or ""
            for name, element in _elements(entry)
            if name == "sourceDesc"
            for date in element.iterfind(".//{*}date[@type='publication']")
        )
    return Document(entry, {}, parse_date(next(dates, "")), entry.file.name.split(".")[0])


def _token(form: str, lemma: str, tag: str) -> Token:
    return Token(nfc(form), nfc(lemma or form), part_of_speech(tag, "stts"))


def _tabs(source: Source, entry: Entry) -> Iterator[list[Token]]:
    columns: list[str] = []
    tokens: list[Token] = []
    for number, line in enumerate(entry.lines(source), 1):
        if line.startswith(f"{_DDC}index["):
            columns.append(line.partition("=")[2].split()[0])
        elif line.startswith(f"{_DDC}BREAK.s[") or not line.strip():
            yield tokens
            tokens = []
        elif not line.startswith("%%"):
            cells = line.rstrip("\r\n").split("\t")
            if len(cells) != len(columns):
                raise InputError(
                    f"{entry.file}, line {number}: {len(cells)} cells under {len(columns)} columns."
                )
            row = dict(zip(columns, cells, strict=True))
            form = row.get("CanonicalToken") or cells[0]
            tokens.append(_token(form, row.get("Lemma", ""), row.get("Pos", "")))
    yield tokens


def _tcf(entry: Entry) -> Iterator[list[Token]]:
    layers: dict[str, dict[str, str]] = {name: {} for name in _LAYERS}
    sentences = []
    for name, element in _elements(entry):
        ids = element.get("ID" if name == "token" else "tokenIDs", "").split()
        if name == "sentence":
            sentences.append(ids)
        elif name in layers and ids and element.get("operation", "replace") == "replace":
            layers[name][ids[0]] = (element.text or "").strip()
    forms, lemmas, tags, corrections = layers.values()
    if forms.keys() != {token for ids in sentences for token in ids} or not forms:
        raise InputError(f"{entry.file} is no TCF file whose sentences hold all of its tokens.")
    for ids in sentences:
        yield [
            _token(corrections.get(i) or forms[i], lemmas.get(i, ""), tags.get(i, "")) for i in ids
        ]


def _elements(entry: Entry) -> Iterator[tuple[str, ElementTree.Element]]:
    """Each element once it is complete, with its name less the namespace."""
    with open_binary(entry.file) as file:
        try:
            for _, element in ElementTree.iterparse(file):
                yield (name := element.tag.rpartition("}")[2]), element
                if name in (*_LAYERS, "sentence"):
                    element.clear()
        except ElementTree.ParseError as error:
            raise InputError(f"{entry.file} is not whole XML: {error}.") from None
