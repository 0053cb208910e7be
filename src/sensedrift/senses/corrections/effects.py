"""What the user's acts did to a sense."""

from typing import NamedTuple

from sensedrift.senses.frequencies import Frequencies
from sensedrift.senses.profile import Profile, Row


class Effect(NamedTuple):
    sense: int
    uses: int  # in the sample
    decided: int  # by the user, in the sample or beyond it
    followed: int  # sampled uses that a split or a draw took along
    merged: int  # how many further senses of the model's it has taken in
    occurrences: int | None = None
    followed_in_all: int | None = None

    def __str__(self) -> str:
        in_all = f", and {self.followed_in_all:,} in the whole corpus" if self.occurrences else ""
        moved = f"{self.followed:,} followed in the sample{in_all}"
        if not (self.followed or self.followed_in_all):
            moved = "none followed"
        joined = f" It joins {self.merged + 1} of the model's senses." * bool(self.merged)
        return f"You decided {self.decided:,} of its uses, and {moved}.{joined}"


def effect(word: Profile, sense: Row, every: Frequencies | None) -> Effect | None:
    """Count what the user's acts did to a sense. None if no act was about it."""
    if not (acts := word.corrected) or (number := sense["sense"]) not in acts.touched:
        return None
    decided = list(acts.labelled.values()).count(number)
    followed = len({member["row"] for member in sense["members"]}.intersection(acts.followed))
    in_all = (every.total(number), every.counted.followed.get(number, 0)) if every else ()
    merged = max(0, acts.origins[number] - 1)
    return Effect(number, sense["uses"], decided, followed, merged, *in_all)


def effects(word: Profile, every: Frequencies | None) -> list[Effect]:
    return [done for sense in word.shown if (done := effect(word, sense, every))]
