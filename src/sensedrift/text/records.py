"""The plain records that readers yield."""

import json
from typing import NamedTuple, Self

from sensedrift.marked import Marked
from sensedrift.spelling import fold


class Date(NamedTuple):
    """When a text was written: its years, the period that its corpus puts it in, or both."""

    year: int | None = None
    last_year: int | None = None
    period: str | None = None


class Origin(NamedTuple):
    document: str
    date: Date = Date()
    metadata: str = "{}"  # JSON
    citation: str = ""  # its author and title, where they are known

    def unit(self, deal_by: str | None) -> str:
        """What the test keeps together: its value in that column, or else the document."""
        return self.value(deal_by) or self.document

    def value(self, column: str | None) -> str:
        """A metadata column's value as it is compared, or "" where there is none."""
        return fold(self.written(column)) if column else ""

    def written(self, column: str) -> str:
        return str(json.loads(self.metadata).get(column, ""))


class Token(NamedTuple):
    """A word or mark. Its form or lemma is empty where a corpus's two versions do not line up."""

    form: str
    lemma: str
    pos: str = ""


class Sentence(NamedTuple):
    """A sentence's tokens. Without a `text`, it reads as its forms with spaces between them."""

    origin: Origin
    tokens: list[Token]
    text: str | None = None
    after_gap: bool = False  # whether it does not go on from the sentence before it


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
    before: str = ""  # the sentence before it in its document, which no model reads
    after: str = ""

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
