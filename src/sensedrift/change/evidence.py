"""What a word's scores and its test rest on."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from sensedrift.models.vectors import Flags, UseVectors, Vectors
from sensedrift.senses.comparing import with_masked
from sensedrift.store.folders import Name
from sensedrift.text.records import Use
from sensedrift.uses.tables import Uses, UsesHeader


@dataclass
class Evidence:
    """A word's sample under one model."""

    name: Name
    uses: list[Use]
    vectors: Vectors  # the word's own
    masked: Vectors | None = None
    text: UsesHeader = field(default_factory=UsesHeader)  # what the sample was drawn from
    excluded: Flags | np.bool_ = np.False_  # by the user
    why_missing: str = ""  # other uses' vectors
    cut: float | None = None  # the model's distance between senses

    @classmethod
    def of(cls, uses: Uses, vectors: UseVectors) -> Self:
        both, gaps = (vectors.read(), vectors.masked()), (vectors.excluded(), vectors.why_missing())
        return cls(uses.name, uses.read(), *both, uses.header, *gaps, vectors.header.cut)

    @cached_property
    def compared(self) -> Vectors:
        return with_masked(self.vectors, self.masked)

    def in_period(self, period: str) -> Flags:
        return np.array([use.period == period for use in self.uses], bool)
