"""What lists of gold and of pairs hold."""

from dataclasses import dataclass, field
from typing import NamedTuple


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
