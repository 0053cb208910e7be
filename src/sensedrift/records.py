"""The plain records that readers yield."""

import json
import re
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from sensedrift.errors import InputError
from sensedrift.spelling import fold, nfc


class LanguageSettings(NamedTuple):
    code: str
    lemmatize: bool = True


class Date(NamedTuple):
    """When a text was written: its years, the period that its corpus puts it in, or both."""

    year: int | None = None
    last_year: int | None = None
    period: str | None = None


class Origin(NamedTuple):
    document: str
    date: Date = Date()
    metadata: str = "{}"  # JSON

    def value(self, column: str | None) -> str:
        """Of a metadata column, as it is compared. It is empty where there is none."""
        return fold(self.written(column)) if column else ""

    def written(self, column: str) -> str:
        return str(json.loads(self.metadata).get(column, ""))


class Token(NamedTuple):
    """The form or the lemma is empty where a corpus's two versions do not line up."""

    form: str
    lemma: str
    pos: str = ""


class Sentence(NamedTuple):
    """Without a `text`, the sentence is its forms with spaces between them."""

    origin: Origin
    tokens: list[Token]
    text: str | None = None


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
        """From a `start:end` span in a user's file, at `place`."""
        found = re.fullmatch(r"(\d+) ?: ?(\d+)", span)
        start, end = map(int, found.groups()) if found else (0, 0)
        if not text[start:end].strip() or end > len(text) + 1:
            raise InputError(
                f'{place}: "{span}" is not a start:end span of a word in the text, '
                f"which has {len(text)} characters."
            )
        return cls.join(nfc(text[:start]), nfc(text[start:end]), nfc(text[end:]))

    @classmethod
    def between(cls, left: list[str], word: str, right: list[str]) -> Self:
        """The target among other tokens, with spaces between all."""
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


class Rating(NamedTuple):
    """How related people found a use and another, from 1 to 4."""

    other: str
    median: float
    mean: float


class Use(NamedTuple):
    """One occurrence of a target, as written and in lemmas."""

    id: str
    origin: Origin
    token: Marked
    lemma: Marked
    gold_sense: str | None = None
    names: int | None = None  # proper names beside the target, where there are tags
    ratings: tuple[Rating, ...] = ()  # Of a pair's two uses, one has it.
    has_document: bool = True  # A ready-made use may have none. Its id then stands for one.

    @property
    def period(self) -> str | None:
        return self.origin.date.period

    def in_period(self, period: str | None) -> Self:
        origin = self.origin._replace(date=self.origin.date._replace(period=period))
        return self._replace(origin=origin)

    def view(self, name: str) -> Marked:
        """What a model reads: `token`, `lemma`, or `toklem` with only the target lemmatised."""
        if name == "toklem":
            return Marked.join(self.token.left, self.lemma.word, self.token.right)
        return {"token": self.token, "lemma": self.lemma}[name]


class Wanted(NamedTuple):
    """A text, and those of its words whose vectors are wanted."""

    text: str
    spans: list[tuple[int, int]]
    lemmas: list[str]


class Sample(NamedTuple):
    """Some of a word's uses."""

    uses: list[Use]
    matches: dict[str, int]  # all of them, by period
    copies: dict[str, int] = {}  # near ones that were passed over, by period


class Pair(NamedTuple):
    """The two words of a pseudoword. The second is rewritten to the first."""

    first: str
    second: str
    pos: str = ""

    @property
    def name(self) -> str:
        return f"{self.first}/{self.second}"


@dataclass
class Gold:
    """True change by target. Without `periods`, it is from the first period to the last."""

    name: str
    graded: dict[str, float] = field(default_factory=dict)
    binary: dict[str, float] = field(default_factory=dict)
    periods: tuple[str, str] | None = None
