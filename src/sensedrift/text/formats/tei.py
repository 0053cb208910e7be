"""TEI XML. A document is a `TEI` element, or a speaker in one if the config asks who speaks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.spelling import column_key, tidy
from sensedrift.text.files.opening import open_binary
from sensedrift.text.files.xml_trees import parse_xml
from sensedrift.text.formats.cells import columns_named
from sensedrift.text.formats.documents import Document, survey_documents
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.survey import Survey
from sensedrift.text.formats.tei_dates import date_of, day_of
from sensedrift.text.formats.tei_speakers import COLUMNS, Speakers, pointed_at
from sensedrift.text.formats.tei_text import edit, is_tagged, running_text, tagged_sentences
from sensedrift.text.language.text import Language
from sensedrift.text.records import Sentence
from sensedrift.text.sentences import Sentences, after_a_gap, collect

_SPEECHES = ".//*[self::u or self::sp][not(ancestor::u or ancestor::sp)]"
_MAY_LIST = re.compile(rb"<(?:\w+:)?(?:teiCorpus|listPerson|listOrg|particDesc)\b")


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    entries, not_tei = list(entries), list[Entry]()
    speakers, lists = _speakers(source, entries)

    def documents() -> Iterator[tuple[Document, str]]:
        for entry in entries:
            texts = _texts(root := parse_xml(entry.file))
            not_tei.extend([entry] * (not texts and entry not in lists))
            for document, part, _ in _parts(source, entry, root, speakers, Counter()):
                yield document, " ".join(running_text(part).split())

    result = survey_documents(source, documents())
    result.shared = [str(entry.file) for entry in lists if isinstance(entry.file, Path)]
    result.columns += COLUMNS  # for a suggestion
    result.warnings += [f"left out {len(not_tei)} XML files that hold no TEI text."] * bool(not_tei)
    return result


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    speakers, _ = _speakers(source, entries := list(entries))

    def sentences(entry: Entry) -> Iterator[Sentence]:
        repairs = Counter[str]()
        for document, part, tagged in _parts(
            source, entry, parse_xml(entry.file), speakers, repairs
        ):
            if origin := document.origin(source):
                language.repairs[origin.date].update(repairs)
                yield from after_a_gap(
                    tagged_sentences(part, origin, language)
                    if tagged
                    else language.paragraphs(running_text(part, language.knows), origin)
                )
            repairs.clear()

    return collect(sentence for entry in entries for sentence in sentences(entry))


def _texts(root: Element) -> list[Element]:
    return [text for text in root.iter("TEI", "TEI.2") if text.xpath("text//body")]


def _asked(source: Source, entry: Entry) -> set[str]:
    """The speakers' columns that the config names, and that no catalogue fills."""
    return {*map(column_key, columns_named(source))} & {*COLUMNS} - {*entry.listed.cells}


def _speakers(source: Source, entries: list[Entry]) -> tuple[Speakers, list[Entry]]:
    """Read the files that only list persons or parties, if any are needed. Give those too."""
    speakers, lists = Speakers(), []
    for entry in (entry for entry in entries if _asked(source, entry)):
        with open_binary(entry.file) as file:
            top = file.read(2**12)
        may_list = _MAY_LIST.search(top) and b"<TEI" not in top
        if may_list and not _texts(root := parse_xml(entry.file)):
            speakers = speakers.joined(root)
            lists.append(entry)
    return speakers, lists


def _parts(
    source: Source, entry: Entry, root: Element, listed: Speakers, repairs: Counter[str]
) -> Iterator[tuple[Document, Element, bool]]:
    """Yield each body or speech, with its document, and whether its words are tagged."""
    texts, asked = _texts(root), _asked(source, entry)
    of_corpus = listed.joined(*root.xpath("self::teiCorpus/teiHeader | self::teiCorpus/standOff"))
    for number, text in enumerate(texts, 1):
        cells = {key: _stated(text, key) for key in ("author", "title")}
        name, tagged = entry.document + f"/{number}" * (len(texts) > 1), is_tagged(text)
        whole = Document(entry, cells, date_of(text), name, is_part=len(texts) > 1)
        speakers, day = (of_corpus.joined(text), day_of(text)) if asked else (of_corpus, "")
        for body in text.xpath("text//body[not(ancestor::body)]"):
            edit(body, repairs)
            speeches = body.xpath(_SPEECHES) if asked else []
            if speeches and asked - {"speaker", "role"} and not speakers:
                raise InputError(
                    f"{entry.file}: no listPerson says who its speakers are. Give a path that "
                    "also holds the files with listPerson and listOrg."
                )
            for speech in speeches:
                who = f"{name}/{pointed_at(speech.get('who', ''))}".rstrip("/")
                yield (
                    whole._replace(cells=cells | speakers.cells(speech, day), name=who),
                    speech,
                    tagged,
                )
            if speeches:
                etree.strip_elements(body, "u", "sp", with_tail=False)
            if not speeches or running_text(body).strip():
                yield whole, body, tagged


def _stated(text: Element, key: str) -> str:
    """The first title or author, without the dates and ids that stand in a name."""
    inside = "[not(ancestor::date or ancestor::idno or ancestor::note)]"
    first = f"(teiHeader//titleStmt/{key})[1]"
    named = text.xpath(f"{first}/persName[1]//text(){inside}")
    written = " ".join(named) if named else "".join(text.xpath(f"{first}//text(){inside}"))
    return tidy(written).replace(" ,", ",").strip(", ")
