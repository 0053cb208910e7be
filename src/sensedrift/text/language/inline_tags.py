"""Text with a tag on every word: `plant_NN`, `plant/NN`, or with a lemma, `plants_NNS_plant`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sensedrift.text.language.tags import any_part_of_speech
from sensedrift.text.records import Token

_TAG = re.compile(r"[A-Z$][\w$:+*|.,()-]{0,24}|[a-z][a-z\d$+*-]{0,11}|[^\w\s]{1,2}|-[A-Z]+-")
_MOST = 0.75  # of the words have a tag
_SAMPLE = 500  # words
_CLOSERS = ('"', "'", "''", ")", "”", "’", "»", ".", "!", "?")


class Tagging(NamedTuple):
    mark: str
    has_lemmas: bool

    def fields(self, word: str) -> tuple[str, str, str]:
        """A word's form, tag and lemma. What it lacks is empty."""
        form, *rest = word.rsplit(self.mark, 1 + self.has_lemmas)
        if form and len(rest) == 1 + self.has_lemmas and _TAG.fullmatch(rest[0]):
            return form, rest[0], "".join(rest[1:])
        return word, "", ""


def tagging_of(text: str) -> Tagging | None:
    """How a text is tagged, if it is."""
    marks = [m for m in "_/" if m in text and text.count(m) > _MOST * text.count(" ")]
    words = text.split() if marks else []
    words = words[:: len(words) // _SAMPLE + 1]
    for tagging in (Tagging(mark, has_lemmas) for mark in marks for has_lemmas in (True, False)):
        tags = [tag for word in words if (tag := tagging.fields(word)[1])]
        fewest = 2 if "".join(tags).isupper() else 5  # "his/her yes/no" has none.
        is_plain = len(tags) >= max(fewest, _MOST * len(words))
        if is_plain and any(any_part_of_speech(tag, "") for tag in tags):
            return tagging
    return None


def at_punctuation(tokens: list[Token]) -> Iterator[list[Token]]:
    """Cut a run of tokens into sentences."""
    start, ended = 0, False
    for index, token in enumerate(tokens):
        if ended and token.form not in _CLOSERS:
            yield tokens[start:index]
            start, ended = index, False
        ended = ended or token.form in (".", "!", "?")
    yield tokens[start:]
