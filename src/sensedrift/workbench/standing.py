"""How a study stands: the words that the cache has, with their verdicts, and those that wait."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from sensedrift.report.stored import PAGE, Summary, Wording
from sensedrift.report.story import Story
from sensedrift.report.verdicts import Verdicts, filled, story_of
from sensedrift.store.folders import Role
from sensedrift.store.store import NotCachedError
from sensedrift.study.chain import Chain
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word

_MOST_MISSES = 60  # searches of the cache. The words that are left then wait with the others.


@dataclass
class Standing:
    plan: Plan
    names: list[str]  # of the targets, as far as they are known
    words: dict[str, Word] = field(default_factory=dict)
    story: Story | None = None
    is_whole: bool = False  # whether any discovery is done, and every word computed

    @classmethod
    def of(cls, chain: Chain, likely: Collection[str]) -> Self:
        """Look for each word in the cache, and first for those that are `likely` to be there."""
        plan = chain.plan
        standing = cls(plan, [target.name for target in plan.targets])
        with suppress(NotCachedError):
            standing.names += chain.choice.words
            groups = [[n for n in chain.names if (n in likely) == first] for first in (False, True)]
            if words := list(_cached(chain, groups)):
                scores, events = chain.decided(words)
                standing.words = {word.name.target: word for word in words}
                standing.story = story_of(
                    scores, events, standing.summaries, plan.config, plan.rule
                )
            standing.is_whole = len(words) == len(chain.names)
        return standing

    @property
    def waiting(self) -> list[str]:
        return [name for name in self.names if name not in self.words]

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        words = self.words.items()
        return {name: w.presented.header for name, w in words if w.name.role == Role.TARGET}

    def page(self, name: str) -> str:
        """Give a word's page as the report would have it."""
        assert self.story
        verdicts = Verdicts(Wording.of(self.plan.config), self.story, self.plan.timeline)
        gaps = verdicts.gaps(name, self.summaries[name].matches)
        return filled(self.words[name].presented.column(PAGE)[0], gaps)


def _cached(chain: Chain, groups: list[list[str]]) -> Iterator[Word]:
    """Try whole groups, from the last on, and halve any in which a word is lacking."""
    misses = 0
    while groups and misses < _MOST_MISSES:
        try:
            yield from chain.named(names := groups.pop())
        except NotCachedError:
            half, misses = len(names) // 2, misses + 1
            groups += [names[half:], names[:half]] if half else []
