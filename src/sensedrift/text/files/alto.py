"""The text of scanned pages in ALTO, of any version."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from sensedrift.text.files.opening import File, open_binary
from sensedrift.text.files.xml_trees import parse_xml

_ROOT = re.compile(r"(?s)\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*)*+<(?:\w+:)?alto\b")
_MARGINS = ("TopMargin", "BottomMargin", "LeftMargin", "RightMargin", "InnerMargin", "OuterMargin")
_PUNCTUATION = re.compile(r"\W*$")


def is_alto(top: str) -> bool:
    return bool(_ROOT.match(top))


def holds_alto(file: File) -> bool:
    with open_binary(file) as binary:
        return is_alto(binary.read(2**12).decode("utf-8-sig", "ignore"))


def alto_lines(file: File) -> Iterator[str]:
    """The lines in the print space, with a blank one after each block. Other XML has none."""
    root = parse_xml(file)
    etree.strip_elements(root, *_MARGINS)
    text = ""
    for block in root.iter("TextBlock") if root.tag == "alto" else ():
        for line in block.iter("TextLine"):
            yield (text := _line(line, is_open=text.endswith("¬\n")))
        if not text.endswith("¬\n"):
            yield "\n"


def _line(line: Element, *, is_open: bool) -> str:
    """A line's words. A cut one is written out where it starts, or else is left open with ¬."""
    words, whole = [], ""
    for string in line.iter("String"):
        word, part = string.get("CONTENT", ""), string.get("SUBS_TYPE")
        if whole := string.get("SUBS_CONTENT", "") * (part == "HypPart1"):
            word = _PUNCTUATION.sub("", whole, count=1)
        elif part == "HypPart2" and not is_open:  # What follows the word is known only here.
            word = "".join(_PUNCTUATION.findall(word))
        words.append(word)
    is_cut = line.xpath("HYP | String[last()][@SUBS_TYPE='HypPart1']") and not whole
    text = " ".join(words)
    return text.rstrip("-¬⸗=\xad") + "¬\n" if is_cut else f"{text}\n"
