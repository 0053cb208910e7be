"""The rows of a table of senses, each of which is an act of the user's or a part of one."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, Protocol, Self

from sensedrift.naming import digest
from sensedrift.spelling import fold
from sensedrift.text.records import Use

VERSION = 1  # of the columns that start with `act_`
EARLIER_PAGE = "an earlier page"  # starts the table of what release 0.2 left in a browser
QUOTED = 160  # characters on each side of a word
_SHOWN = 8  # words on each side, in a message


class Act(StrEnum):
    """The kinds of act, in the order in which a table that the user typed is applied."""

    TYPICAL = "typical"  # The use shows which sense a key stands for. It decides nothing.
    EXAMPLE = "example"
    DEFINITION = "definition"
    RENAME = "rename"
    MERGE = "merge"
    LABEL = "label"  # Where its like lie tells whether it names, merges or splits.
    SPLIT = "split"
    MOVE = "move"
    DRAW = "draw"
    EXCLUDE = "exclude"
    UNDO = "undo"


WRITTEN = (Act.EXAMPLE, Act.DEFINITION)
DECIDING = (Act.LABEL, Act.SPLIT, Act.MOVE, Act.EXCLUDE)


class Quote(NamedTuple):
    """A use's words and origin, by which it is known when its id has changed."""

    left: str
    word: str
    right: str
    document: str = ""
    year: str = ""

    @classmethod
    def of(cls, use: Use) -> Self:
        token, origin = use.token, use.origin
        left, right = token.left[-QUOTED:], token.right[:QUOTED]
        return cls(left, token.word, right, origin.document, str(origin.date.year or ""))

    def __str__(self) -> str:
        left, right = self.left.split(), self.right.split()
        before, after = ["…"] * (len(left) > _SHOWN), ["…"] * (len(right) > _SHOWN)
        words = [*before, *left[-_SHOWN:], f"[{self.word}]", *right[:_SHOWN], *after]
        return f"“{' '.join(words)}”"


class Label(NamedTuple):
    """A row of a table. It points at a sense by a key, because numbers change from run to run.

    The key is the id of the act that made the sense, its `name_key`, or the goal of typical rows.
    """

    act: Act
    sense: str = ""  # a name
    text: str = ""  # a use's id, an example or a definition
    quote: Quote | None = None
    source: str = ""  # the key of the sense that the act takes from
    goal: str = ""  # that of the sense that it gives to, or the id of the act to undo
    act_id: str = ""
    table: str = ""  # the one that the user typed it into. An act on a page has none.
    exported: bool = False  # whether it may only repeat what an export said was decided
    was: str = ""  # what the page called the source
    share: float = 0  # of its source's sampled uses that a split moved on a page
    typed: bool = False  # whether it was read in that table, and not in a page's copy
    file: str = ""  # where it was read
    row: int = 0
    holders: tuple[int, ...] = ()  # the numbers of the tables that have its act

    @property
    def is_use(self) -> bool:
        return bool(self.text) and self.act not in WRITTEN

    @property
    def id(self) -> str:
        """The id of its use, or of the use that its example or definition is read as."""
        return f"{self.act} {digest(self.text)}" if self.act in WRITTEN else self.text

    @property
    def place(self) -> str:
        return f"{self.file}, row {self.row}"

    def knows(self, earlier: "Label") -> bool:
        """Whether a page showed the `earlier` act when this one was made, or one table has both."""
        if self.table:
            return self.table == earlier.table
        return not self.holders or self.holders[0] in earlier.holders

    def cells(self) -> dict[str, str]:
        """The row's cells by column, without the empty ones."""
        cells = {
            "sense_act": str(self.act),
            "sense": self.sense,
            str(self.act) if self.act in WRITTEN else "use_id": self.text,
            **(self.quote._asdict() if self.quote else {}),
            "act_id": self.act_id,
            "act_from": self.source,
            "act_to": self.goal,
            "act_name": self.sense * bool(self.goal),
            "act_was": self.was,
            "act_share": f"{self.share:g}" * bool(self.share),
            "act_table": self.table,
            "act_exported": "1" * self.exported,
        }
        return {column: cell for column, cell in cells.items() if cell}


COLUMNS = [
    *("target", "sense_act", "sense", "left", "word", "right", "year", "document", "use_id"),
    *("example", "definition", "act_id", "act_from", "act_to", "act_name", "act_table"),
    *("act_was", "act_share", "act_exported", "act_row", "act_version"),
]


def name_key(name: str) -> str:
    """A key for all spellings of a name. A letter comes first, or it may pass for a number."""
    return f"n{digest(fold(name))[:10]}"


class Placed(Protocol):
    """What was read in a table."""

    @property
    def file(self) -> str: ...

    @property
    def row(self) -> int: ...


def places(labels: Iterable[Placed]) -> str:
    """Name the labels' files and rows, such as "a.csv, rows 2, 5"."""
    rows: dict[str, set[int]] = {}
    for label in labels:
        rows.setdefault(label.file, set()).add(label.row)
    return "; ".join(f"{file}, {listed(numbers)}" for file, numbers in rows.items())


def listed(rows: Iterable[int]) -> str:
    numbers = sorted(rows)
    more = f" and {len(numbers) - 20:,} more" * (len(numbers) > 20)
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:20]))}{more}"
