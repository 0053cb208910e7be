"""What kind of change a word shows, in a few words."""

from collections.abc import Iterable
from enum import StrEnum


class ChangeKind(StrEnum):
    NEW_SENSE = "new sense"
    LOST_SENSE = "lost sense"
    SHIFT = "shift in shares"
    GROUPS_SENSE = "sense of one group"
    OTHER_SHARES = "other shares"
    # A rule that asks for no event can call a word changed that has none.
    NEW_CONTEXTS = "new contexts"
    OTHER_CONTEXTS = "other contexts"


def joined_kinds(kinds: Iterable[str]) -> str:
    """Name each kind once, in a fixed order."""
    named = set(kinds)
    return ", ".join(kind for kind in ChangeKind if kind in named)
