"""The text of a TEI body as an edition prints it: running, or as the tokens that it marks."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

import regex
from lxml import etree
from lxml.etree import _Element as Element

from sensedrift.text.language.letters import plain, without_seams
from sensedrift.text.language.tags import any_part_of_speech
from sensedrift.text.language.text import Language
from sensedrift.text.language.tokens import ILLEGIBLE, UNSPACED
from sensedrift.text.records import Origin, Sentence, Token

_ASIDES = ("note", "fw", "figure", "desc", "del", "surplus", "speaker", "linkGrp", "listApp")
_BLOCKS = {"p", "ab", "head", "lg", "div", "item", "cell", "u", "seg", "sp", "stage", "s", "body"}
_BLOCKS |= {"opener", "closer", "trailer", "signed", "dateline", "salute", "byline", "epigraph"}
_BLOCKS |= {"castItem", "castGroup", "argument", "row"}
_BREAKS = ("lb", "pb", "cb", "l")
_QUOTES = {"quote", "cit", "said", "bibl", "label"}
_WORDS = {*_QUOTES, "q", "w", "name", "persName", "placeName", "orgName", "rs", "title", "term"}
_WORDS |= {"foreign", "date", "measure", "forename", "surname", "roleName", "addrLine"}
_WORDS |= {"role", "roleDesc", "actor"}
_UNCHOSEN = ("sic", "orig", "abbr", "am", "rdg")
_EVENTS = ("note", "vocal", "kinesic", "incident", "pause", "milestone")
# For a break within a word, for the edge of one, and for what may be either.
_GLUE, _EDGE, _EITHER = "\ue000", "\ue001", "\ue002"
_BETWEEN_LETTERS = regex.compile(rf"(?<=\b(\p{{L}}+)){_EITHER}+(?=(\p{{L}}+))")
_UNSPACED_EDGE = regex.compile(rf"(?<=[\w.,;:!?”»)]){_EDGE}+(?=[\w“«„])(?!{UNSPACED})")
_AS_SPACES = str.maketrans(_EDGE + _EITHER, "  ")
_OF_LETTERS, _OF_MORE = re.compile("letter|char"), re.compile("word|line|page|span|para|chunk|sent")


def edit(body: Element, repairs: Counter[str]) -> None:
    """Remove a body's asides, keep one reading where there are several, and mark lost letters."""
    for gap in body.iter("gap"):
        gap.text = _in_place_of(gap)
        gap[:] = []
        repairs["illegible letters marked"] += gap.text == ILLEGIBLE
    for event in body.iter(*_EVENTS):
        event.tail = _EITHER + (event.tail or "")
    for apparatus in body.xpath(".//app[@from]"):  # It repeats a passage that stands elsewhere.
        apparatus.tag = "note"
    repairs["notes and other asides removed"] += sum(1 for _ in body.iter(*_ASIDES))
    etree.strip_elements(body, *_ASIDES, with_tail=False)
    for choice in list(body.iter("choice", "app", "subst")):
        readings = choice.xpath("lem | rdg | rdgGrp/lem | rdgGrp/rdg") or list(choice)
        readings.sort(key=_rank)
        choice.text, choice[:] = None, readings if choice.tag == "subst" else readings[:1]
        for reading in choice:
            reading.tail = None


def _rank(reading: Element) -> tuple[bool, bool]:
    """An empty reading comes last, unless the editor means it to delete the others."""
    is_empty = reading.tag not in ("corr", "lem") and not reading.xpath("normalize-space()")
    return is_empty, reading.tag in _UNCHOSEN


def _in_place_of(gap: Element) -> str:
    """A gap of letters stays within its word, so that the rest does not pass for another word."""
    size = " ".join(gap.get(key, "") for key in ("extent", "unit")).lower()
    is_lost = re.search("illegible|damage|lost|missing|unclear", gap.get("reason", ""))
    is_within = (gap.tail or " ")[0].isalpha() and _text_before(gap)[-1:].isalpha()
    if _OF_LETTERS.search(size) or ((is_lost or is_within) and not _OF_MORE.search(size)):
        return ILLEGIBLE
    return _EDGE


def _text_before(element: Element) -> str:
    previous = element.getprevious()
    return (element.getparent().text if previous is None else previous.tail) or ""


def is_tagged(text: Element) -> bool:
    """Whether its words are marked, and not just a few of them."""
    words, letters = text.xpath("text//body//w//text()"), text.xpath("string(text)")
    return 4 * len("".join(words)) >= len("".join(letters.split()))


def running_text(root: Element, is_known: Callable[[str], bool] = lambda word: False) -> str:
    """A note or a page break between letters parts two words, unless only their whole is known."""

    def space(place: regex.Match[str]) -> str:
        return "" if not is_known(place[1]) and is_known(place[1] + place[2]) else _EDGE

    pieces = []
    for event, element in etree.iterwalk(root, ("start", "end")):
        if element.get("break") == "no" or "EOLhyphen" in element.get("ref", ""):
            pieces.append(_GLUE)
        elif element.tag in _BREAKS:
            is_close = _text_before(element)[-1:].isalpha() and (element.tail or " ")[0].isalpha()
            pieces.append(_EITHER if is_close and element.tag != "l" else "\n")
        elif _is_block(element):
            pieces.append("\0")
        elif element.tag == "space":
            pieces.append(" ")
        elif element.tag in (_WORDS if event == "start" else _QUOTES):
            pieces.append(_EDGE)
        pieces.append(_text_at(event, element, root))
    joined = _BETWEEN_LETTERS.sub(space, "".join(pieces)).replace(_EITHER, _EDGE)
    joined = re.sub(r"\s*\n\s*", "\n", joined)
    joined = re.sub(rf"[-¬⸗∣]?[\s{_EDGE}]*+{_GLUE}[\s{_GLUE}{_EDGE}∣]*", "", joined)
    return str(_UNSPACED_EDGE.sub(" ", joined)).replace(_EDGE, "").replace("\0", "\n\n")


def _is_block(element: Element) -> bool:
    return element.tag in _BLOCKS and (element.tag != "seg" or element.getparent().tag == "u")


def _text_at(event: str, element: Element, root: Element) -> str:
    return (element.text if event == "start" else element is not root and element.tail) or ""


def tagged_sentences(root: Element, origin: Origin, language: Language) -> Iterator[Sentence]:
    """Read the marked words. Whatever stands between them is taken as raw text."""
    run: list[tuple[Token, str]] = []
    for token, join, in_s in _tokens(root, language):
        ended = run and not in_s and run[-1][0].form in (".", "!", "?")
        if run and (not token or (ended and token.form[0].isalnum())):
            yield _sentence(run, origin, language)
            run = []
        run += [(token, join)] if token else []
    yield _sentence(run, origin, language)


def _tokens(root: Element, language: Language) -> Iterator[tuple[Token | None, str, bool]]:
    """Each token, its `join` and whether it is in an `s`. None stands at a block's edge."""
    walk, depth = etree.iterwalk(root, ("start", "end")), 0
    for event, element in walk:
        depth += (element.tag == "s") * (1 if event == "start" else -1)
        if element.tag in ("w", "pc") and event == "start":
            walk.skip_subtree()
            if token := _token(element, language):
                yield token, element.get("join", ""), depth > 0
            continue
        if _is_block(element):
            yield None, "", False
        if text := _text_at(event, element, root).translate(_AS_SPACES).strip():
            yield from ((token, "", depth > 0) for token in language.tokens(plain(text)))


def _token(word: Element, language: Language) -> Token | None:
    if not (form := "".join(plain("".join(word.itertext())).translate(_AS_SPACES).split())):
        return None
    given = plain(next(iter(word.xpath(".//@lemma")), ""))
    lemma = without_seams(given, form) if given else language.token(form).lemma
    tags = " ".join(word.xpath(".//@pos") + word.xpath(".//@msd") + word.xpath("@type"))
    return Token(form, lemma, any_part_of_speech(tags, language.code))


def _sentence(run: list[tuple[Token, str]], origin: Origin, language: Language) -> Sentence:
    text = space = ""
    for token, join in run:
        closes = join in ("left", "both") or token.form in tuple(".,;:!?)")
        text += ("" if closes else space) + token.form
        space = "" if join in ("right", "both") else " "
    return Sentence(origin, language.with_particles([token for token, _ in run]), text)
