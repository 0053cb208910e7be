"""What a web page, a database or a wrong decoding has left in a text."""

import re
from collections import Counter

from ftfy import fix_encoding
from ftfy.fixes import unescape_html
from lxml.html.defs import block_tags, tags

_NAME = r"[A-Za-z][\w:-]*"
_TAG = re.compile(
    rf"""</?({_NAME})((?:\s+{_NAME}\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?)>"""
)
_CLOSED = re.compile(rf"</({_NAME})>")
_UNSEEN = re.compile(
    r"(?is)<(script|style|title)\b[^<>]*>(?:[^<]|<(?!/?\1))*+</\1>|<!--(?:[^<]|<(?!!--))*?-->|<[!?][a-z][^<>]*>"
)
_ALONE = ("p", "br", "hr", "li")  # They need no closing tag.
_ENTITY = re.compile(r"&#?\w{1,24};")
_ESCAPE = r"\\{1,2}(?:r\\{1,2}n|[nrt\"'/]|u(?![dD][89a-fA-F])[0-9a-fA-F]{4})|_x000D_\n?"
# A Windows path, or a command of TeX.
_NO_ESCAPE = r"(?<!\S)\W?[A-Z]:\\\S*|\\[a-z]+[{\[]|\\(?:newline|newpage|noindent|right|times)\b"
_EITHER = re.compile(f"({_NO_ESCAPE})|{_ESCAPE}")
_GARBLED = re.compile("[ÃÂâÐÑÅÄÎÏ][\x80-\xbfŒ-ƒˆ˜–-›€™]")


def without_markup(text: str, repairs: Counter[str]) -> str:
    """Undo tags, entities and mojibake. `a < b` and a bare, unclosed `<laughter>` are no tags."""
    text = unescaped(text, repairs)
    if "<" in text:
        closed = {name.lower() for name in _CLOSED.findall(text)}

        def replacement(tag: re.Match[str]) -> str:
            if (name := tag[1].lower()) not in (*_ALONE, *closed) and not tag[2].strip():
                return tag[0]
            repairs["tags removed"] += 1
            return "\n" if name == "br" else "\n\n" * (name in block_tags or name not in tags)

        text, unseen = _UNSEEN.subn("", text)
        text = _TAG.sub(replacement, text)
        repairs["tags removed"] += unseen
    if "&" in text:
        before = len(_ENTITY.findall(text))
        text = unescape_html(unescape_html(text))  # Twice, for `&amp;eacute;`.
        repairs["entities decoded"] += before - len(_ENTITY.findall(text))
    if not text.isascii() and _GARBLED.search(text):
        lines = text.split("\n")
        mended = [fix_encoding(line) if _GARBLED.search(line) else line for line in lines]
        repairs["lines with garbled letters mended"] += sum(map(str.__ne__, lines, mended))
        text = "\n".join(mended)
    return text


def unescaped(text: str, repairs: Counter[str]) -> str:
    r"""Undo what a dump has written out, such as `\n`, or Excel's `_x000D_`."""

    def character(escape: re.Match[str]) -> str:
        if escape[1]:
            return escape[0]
        repairs["written-out line breaks and escapes decoded"] += 1
        code = escape[0].lstrip("\\")
        if code[0] == "u":
            return chr(int(code[1:], 16))
        return code if code in "\"'/" else " " if code == "t" else "\n"

    return _EITHER.sub(character, text) if "\\" in text or "_x000D_" in text else text
