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
    for block in root.iter("TextBlock") if root.tag == "alto" else ():
        lines = list(map(_line, block.iter("TextLine")))
        yield from lines
        if lines and not lines[-1].endswith("¬\n"):
            yield "\n"


def _line(line: Element) -> str:
    """A line's words. A cut one is written out where it starts, or else ends in ¬."""
    words, is_whole = [], False
    for string in line.iter("String"):
        word, part = string.get("CONTENT", ""), string.get("SUBS_TYPE")
        whole = string.get("SUBS_CONTENT", "") if part in ("HypPart1", "HypPart2") else ""
        is_whole = bool(whole)
        if whole and part == "HypPart1":
            words.append(_PUNCTUATION.sub("", whole, count=1))
        elif whole:  # What follows the word is known only here.
            words.append("".join(_PUNCTUATION.findall(word)))
        else:
            words.append(word)
    is_cut = line.xpath("HYP | String[last()][@SUBS_TYPE='HypPart1']") and not is_whole
    text = " ".join(words)
    return text.rstrip("-¬⸗=\xad") + "¬\n" if is_cut else f"{text}\n"
