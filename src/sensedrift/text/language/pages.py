"""Undo what a page did to a text: running heads, double spacing, and words cut in two."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise
from statistics import fmean, median

import regex

from sensedrift.text.language.tokens import UNSPACED

_ENDS = re.compile(r"""[.!?:…。！？।؟][\s"'”“’«»)\]_*]*$""")
_NUMBER = re.compile(r"^\W*(\d{1,4})\b\W*|\W*\b(\d{1,4})\W*$")
_AROUND = "0123456789 \t\f.,:|-–—()[]"  # the words of a running head
_HEAD, _WIDEST = 70, 130  # characters of a running head, and of a printed line
_PAGES, _PAGE_LINES = 4, range(8, 250)
_CUT_WORD = regex.compile(r"([-¬⸗=])(\s++)(?<=\b([\p{L}\p{M}]+)\S\s+)(?=([\p{L}\p{M}]+))")
_CONJUNCTIONS = ("and", "or", "und", "oder", "bis", "og", "och", "eller", "en", "of")
_WRAPPED_UNSPACED = regex.compile(rf"(?<={UNSPACED}) *\n *(?={UNSPACED})")
_MAYBE_UNSPACED = re.compile("[\u0e00-\u17ff\u3000-\u9fff]")


def running_text(text: str, repairs: Counter[str]) -> str:
    """Remove running heads and line spacing, so that a blank line ends a paragraph or heading."""
    lines = text.split("\n")
    heads = _running_heads(lines)
    repairs["running heads and page numbers removed"] += len(heads)
    filled = [(n, line.strip()) for n, line in enumerate(lines) if line.strip() and n not in heads]
    gaps = [b - a - 1 for (a, _), (b, _) in pairwise(filled)]
    spacing = _spacing([line for _, line in filled], gaps)
    is_punctuated = bool(re.search(r"[.!?。！？।؟]", text))  # Else only blank lines part sentences.
    pieces = [line for _, line in filled[:1]]
    for ((first, line), (_, following)), gap in zip(pairwise(filled), gaps, strict=True):
        if gap and not heads.isdisjoint(range(first, first + gap + 1)):
            runs_on = not _ENDS.search(line)
        elif gap and is_punctuated:
            runs_on = gap <= spacing or (following[0].islower() and not _ENDS.search(line))
            repairs["blank lines within a paragraph removed"] += runs_on
        else:
            runs_on = not gap
        pieces += ["\n" if runs_on and not _is_heading(line, following) else "\n\n", following]
    text = "".join(pieces)
    return _WRAPPED_UNSPACED.sub("", text) if _MAYBE_UNSPACED.search(text) else text


def _is_heading(line: str, following: str) -> bool:
    return line.isupper() and " " in line and following[0].isupper() and not following.isupper()


def _spacing(lines: list[str], gaps: list[int]) -> int:
    """Count the blank lines after each line of a typescript. Paragraphs are longer, and end."""
    usual = int(median(gaps)) if len(gaps) > 3 else 0
    wrapped = usual and median(map(len, lines)) <= _WIDEST
    return usual if wrapped and fmean(bool(_ENDS.search(line)) for line in lines) < 0.5 else 0


def _running_heads(lines: list[str]) -> set[int]:
    """Short lines that recur with a rising number, after a form feed, or a page apart."""
    bare = [line.strip(_AROUND) for line in lines]
    feeds = (at for at, line in enumerate(lines) if "\f" in line)
    at_edge = {near for at in feeds for near in range(max(0, at - 2), min(len(lines), at + 3))}
    for at in at_edge:  # as in "Page 2 of 8"
        bare[at] = re.sub(r"\d+", "", bare[at]).strip(f"{_AROUND}/")
    recurring = {words for words, count in Counter(bare).items() if count >= _PAGES}
    places, numbers = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for at in (at for at, words in enumerate(bare) if words in recurring):
        short = lines[at].strip()
        if 0 < len(short) <= (_WIDEST if at in at_edge else _HEAD) and (
            short.isupper() or not _ENDS.search(short)
        ):
            number = _NUMBER.search(short)
            if number or bare[at]:
                places[bare[at]].append(at)
                numbers[bare[at]] += [int(number[1] or number[2])] if number else []
    heads = set()
    for words, positions in places.items():
        if len(positions) < _PAGES:
            continue
        gaps = [b - a for a, b in pairwise(positions)]
        page, rises = median(gaps), sum(a < b for a, b in pairwise(numbers[words]))
        regular = int(page) in _PAGE_LINES and fmean(abs(g / page - 1) < 0.2 for g in gaps) > 0.75
        numbered = page > 1 and rises > 0.75 * len(gaps) and " " in words
        fed = fmean(at in at_edge for at in positions) > 0.75
        if numbered or fed or (regular and (rises or words.isupper())):
            heads.update(positions)
    return heads


def rejoined(text: str, is_known: Callable[[str], bool], repairs: Counter[str]) -> str:
    """Join words cut at a break. The hyphen goes if the word is known without it, and not with."""

    def join(match: regex.Match[str]) -> str:
        mark, gap, first, last = match.groups()
        at_line_end, closed = "\n" in gap, is_known(first + last)
        if last in _CONJUNCTIONS and not (closed and at_line_end):
            return match[0]
        if not (at_line_end or (closed and last.islower())) or (gap.count("\n") > 1 and not closed):
            return match[0]
        # An old print has words that no dictionary knows, but these marks say enough.
        soft = mark == "¬" or (mark != "-" and last.islower())
        repairs["words joined across a break"] += 1
        return "" if (closed or soft) and not is_known(f"{first}-{last}") else "-"

    return _CUT_WORD.sub(join, text)
