"""Text in which words are marked. It is all that a model reads."""

import re
from typing import NamedTuple, Self

from sensedrift.errors import InputError
from sensedrift.spelling import nfc


class Marked(NamedTuple):
    """A text in which `text[start:end]` is the target."""

    text: str
    start: int
    end: int

    @classmethod
    def join(cls, left: str, word: str, right: str) -> Self:
        return cls(left + word + right, len(left), len(left) + len(word))

    @classmethod
    def from_span(cls, text: str, span: str, place: str) -> Self:
        """Mark the word at a `start:end` span, which a user's file has at `place`."""
        match = re.fullmatch(r"(\d+) ?: ?(\d+)", span)
        start, end = map(int, match.groups()) if match else (0, 0)
        if not text[start:end].strip() or end > len(text) + 1:
            raise InputError(
                f'{place}: "{span}" is not a start:end span of a word in the text, '
                f"which has {len(text)} characters."
            )
        return cls.join(nfc(text[:start]), nfc(text[start:end]), nfc(text[end:]))

    @classmethod
    def between(cls, left: list[str], word: str, right: list[str]) -> Self:
        """Join the target and the tokens around it, with spaces between all."""
        before = "".join(f"{token} " for token in left if token)
        return cls.join(before, word, "".join(f" {token}" for token in right if token))

    @property
    def left(self) -> str:
        return self.text[: self.start]

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]

    @property
    def right(self) -> str:
        return self.text[self.end :]


class Wanted(NamedTuple):
    """A text, and those of its words whose vectors are wanted."""

    text: str
    spans: list[tuple[int, int]]
    lemmas: list[str]
