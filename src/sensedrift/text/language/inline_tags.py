"""Text with a tag on every word: `plant_NN`, `plant/NN`, or with a lemma, `plants_NNS_plant`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sensedrift.text.language.tags import any_part_of_speech
from sensedrift.text.records import Token

_TAG = re.compile(r"[A-Z$][\w$:+*|.,()-]{0,24}|[a-z][a-z\d$+*-]{0,11}|[^\w\s]{1,2}|-[A-Z]+-")
_ORDERS = (("tag", "lemma"), ("lemma", "tag"), ("tag",))
_MOST = 0.75  # of the words have a tag
_SAMPLE = 500  # words
_CLOSERS = ('"', "'", "''", ")", "”", "’", "»", ".", "!", "?")


class Tagging(NamedTuple):
    mark: str
    order: tuple[str, ...]  # of what follows the form

    def fields(self, word: str) -> tuple[str, str, str]:
        """A word's form, tag and lemma. What it lacks is empty."""
        form, *rest = word.rsplit(self.mark, len(self.order))
        named = dict(zip(self.order, rest, strict=False))
        if form and len(rest) == len(self.order) and _TAG.fullmatch(named["tag"]):
            return form, named["tag"], named.get("lemma", "")
        return word, "", ""


def tagging_of(text: str) -> Tagging | None:
    """How a text is tagged, if it is."""
    marks = [m for m in "_/" if m in text and text.count(m) > _MOST * text.count(" ")]
    words = text.split() if marks else []
    words = words[:: len(words) // _SAMPLE + 1]
    for tagging in (Tagging(mark, order) for mark in marks for order in _ORDERS):
        tagged = [fields for fields in map(tagging.fields, words) if fields[1]]
        tags = [tag for _, tag, _ in tagged]
        fewest = 2 if "".join(tags).isupper() else 5  # "his/her yes/no" has none.
        unlike = sum(lemma[:1].lower() not in form[:1].lower() for form, _, lemma in tagged)
        is_plain = len(tags) >= max(fewest, _MOST * len(words)) and 2 * unlike < len(tags)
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
