"""A shard is the words that one job handles, since a job for each would spend its time starting."""

from enum import StrEnum
from typing import NamedTuple, Self

from sensedrift.naming import stable_seed


class Content(StrEnum):
    """What a shard holds, by the start of its name. Its users are told the member's name."""

    TARGETS = ""
    RANDOM_WORDS = "random"
    PSEUDOWORDS = "pseudo"
    RELATIVES = "relatives"
    TEXT_SAMPLE = "sample"
    EXAMPLES = "labelled"
    EVERY_OCCURRENCE = "all"


class Shard(NamedTuple):
    content: Content
    number: str

    @classmethod
    def named(cls, name: str) -> Self:
        start = name.rstrip("0123456789")
        return cls(Content(start), name.removeprefix(start))


class ShardFilter(NamedTuple):
    """Which of the words that a job draws are its own."""

    shard: int
    shards: int

    def has(self, word: str) -> bool:
        return shard_of(word, self.shards) == self.shard


def shard_of(name: str, shards: int) -> int:
    """Give a word's shard, which is the same whatever other words there are."""
    return stable_seed(name) % shards
