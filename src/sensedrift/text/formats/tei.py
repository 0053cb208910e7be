"""TEI XML: the running text of each `TEI` element's bodies, dated by its source."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html.entities import html5

from lxml import etree
from lxml.etree import _Element as Element

from sensedrift.config.sources import Source
from sensedrift.errors import InputError, first_line
from sensedrift.spelling import tidy
from sensedrift.text.dates import parse_date
from sensedrift.text.files.opening import open_binary
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.rows import check_columns, passes, row_origin
from sensedrift.text.formats.survey import Survey
from sensedrift.text.language.letters import plain
from sensedrift.text.language.tags import any_part_of_speech
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date, Origin, Sentence, Token
from sensedrift.text.sentences import Sentences, collect

_ASIDES = ("note", "fw", "figure", "desc", "del", "surplus", "speaker", "rdg", "linkGrp")
_BLOCKS = {"p", "ab", "head", "lg", "div", "item", "cell", "u", "seg", "sp", "stage", "s", "body"}
_BLOCKS |= {"opener", "closer", "trailer", "signed", "dateline", "salute", "byline", "epigraph"}
_BREAKS = ("lb", "pb", "cb", "l")
_UNCHOSEN = ("sic", "orig", "abbr", "am")
_GLUE = "\ue000"  # It stands where a break lies within a word.
_SOURCES = (  # of a date, best first. The header's other dates are those of digitising.
    ".//sourceDesc//*[@type='firstEdition']//date",
    ".//sourceDesc//date[@type='publication']",
    ".//creation//date | .//correspAction[@type='sent']//date | .//origDate",
    ".//sourceDesc//date[not(ancestor::*[@type='digitalSource'])]",
    ".//setting//date | .//docDate",
)


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    check_columns([], {"author", "title"}, source, "tei")
    dates, seen, not_tei = [], Survey(), 0
    for entry in entries:
        texts = _texts(entry)
        not_tei += not texts
        for text, origin in _documents(source, entry, texts):
            dates.append(origin and origin.date)
            seen.see(dates[-1], " ".join(_running_text(text, Counter()).split()))
    result = seen.with_dates(dates)
    result.warnings += [f"left out {not_tei} XML files that hold no TEI text."] * bool(not_tei)
    return result


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    return collect(
        sentence
        for entry in entries
        for text, origin in _documents(source, entry, _texts(entry))
        if origin
        for sentence in _sentences(text, origin, language)
    )


def _texts(entry: Entry) -> list[Element]:
    """A file's TEI elements, without namespaces. Nothing outside the file is ever opened."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    with open_binary(entry.file) as file:
        try:
            root = etree.fromstring(file.read(), parser)
        except etree.XMLSyntaxError as error:
            raise InputError(f"{entry.file} is not whole XML: {first_line(error)}.") from None
    dtd = root.getroottree().docinfo.internalDTD
    defined = {entity.name: entity.content for entity in dtd.iterentities()} if dtd else {}
    for entity in list(root.iter(etree.Entity)):
        if (text := defined.get(entity.name, html5.get(f"{entity.name};"))) is None:
            raise InputError(f"{entry.file}: {entity.text} is defined outside it. Write it out.")
        entity.tail = text + (entity.tail or "")
    etree.strip_tags(root, etree.Entity)
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    return [text for text in root.iter("TEI", "TEI.2") if text.xpath("text//body")]


def _documents(
    source: Source, entry: Entry, texts: list[Element]
) -> Iterator[tuple[Element, Origin | None]]:
    for number, text in enumerate(texts, 1):
        record = {
            key: tidy(text.xpath(f"string(teiHeader//titleStmt/{key})"))
            for key in ("author", "title")
        }
        if passes(record, source):
            name = entry.document + f"/{number}" * (len(texts) > 1)
            date = entry.date(source, _date(text))
            yield text, None if date is None else row_origin(name, date, record, source)


def _date(text: Element) -> Date | None:
    for path in _SOURCES:
        written = (
            date.get("when")
            or " to ".join(date.xpath("@from | @notBefore") + date.xpath("@to | @notAfter"))
            or date.xpath("string()")
            for date in text.xpath(path)
            if ("notBefore" in date.attrib) == ("notAfter" in date.attrib)
        )
        if dates := list(filter(None, map(parse_date, written))):
            return min(dates)
    return None


def _bodies(text: Element, repairs: Counter[str]) -> list[Element]:
    """A text's bodies, with their asides removed and the edited reading of each `choice`."""
    bodies = text.xpath("text//body[not(ancestor::body)]")
    for body in bodies:
        repairs["notes and other asides removed"] += sum(1 for _ in body.iter(*_ASIDES))
        etree.strip_elements(body, *_ASIDES, with_tail=False)
        for choice in list(body.iter("choice")):
            best = sorted(choice, key=lambda reading: reading.tag in _UNCHOSEN)[:1]
            choice.text, choice[:] = None, best
            for reading in best:
                reading.tail = None
    return list(bodies)


def _running_text(text: Element, repairs: Counter[str]) -> str:
    pieces = []
    for body in _bodies(text, repairs):
        for event, element in etree.iterwalk(body, ("start", "end")):
            if element.get("break") == "no" or "EOLhyphen" in element.get("ref", ""):
                pieces.append(_GLUE)
            elif element.tag in _BREAKS:
                pieces.append("\n")
            elif element.tag in _BLOCKS and (
                element.tag != "seg" or element.getparent().tag == "u"
            ):
                pieces.append("\0")
            pieces.append((element.text if event == "start" else element.tail) or "")
    joined = re.sub(r"\s*\n\s*", "\n", "".join(pieces))
    joined = re.sub(rf"[-¬⸗∣]?\s*+{_GLUE}[\s{_GLUE}∣]*", "", joined)
    return joined.replace("\0", "\n\n")


def _sentences(text: Element, origin: Origin, language: Language) -> Iterator[Sentence]:
    repairs = language.repairs[origin.date]
    words, letters = text.xpath("text//body//w//text()"), text.xpath("string(text)")
    if 4 * len("".join(words)) < len("".join(letters.split())):  # A few words may be marked.
        yield from language.paragraphs(_running_text(text, repairs), origin)
        return
    for body in _bodies(text, repairs):
        run: list[Element] = []
        for word in body.xpath(".//w[not(ancestor::w)] | .//pc[not(ancestor::w)]"):
            block = _block_of(word)
            ended = run and block.tag != "s" and word.tag == "w" and run[-1].text in (".", "!", "?")
            if run and (ended or block is not _block_of(run[-1])):
                yield _tagged(run, origin, language)
                run = []
            run.append(word)
        yield _tagged(run, origin, language)


def _block_of(word: Element) -> Element:
    return next(word.iterancestors(*_BLOCKS - {"seg"}))


def _tagged(words: list[Element], origin: Origin, language: Language) -> Sentence:
    tokens, text, space = [], "", ""
    for word in words:
        if not (form := "".join(plain("".join(word.itertext())).split())):
            continue
        lemma = plain(next(iter(word.xpath(".//@lemma")), "")) or language.token(form).lemma
        tags = " ".join(word.xpath(".//@pos") + word.xpath(".//@msd") + word.xpath("@type"))
        tokens.append(Token(form, lemma, any_part_of_speech(tags, language.code)))
        closes = word.get("join") in ("left", "both") or form in tuple(".,;:!?)")
        text += ("" if closes else space) + form
        space = "" if word.get("join") in ("right", "both") else " "
    return Sentence(origin, tokens, text)
