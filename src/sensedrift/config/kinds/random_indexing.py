"""The kind `random_indexing`."""

from typing import Literal

from pydantic import Field, PositiveInt

from sensedrift.config.kinds.word_space import TypeVectorModel


class RandomIndexing(TypeVectorModel):
    """Second-order random indexing."""

    stage = "second_order"

    kind: Literal["random_indexing"] = "random_indexing"
    dimensions: int = Field(1000, ge=20, le=10_000)
    context: PositiveInt = 5
    min_count: PositiveInt = 1
    associated: int = Field(1500, ge=0, le=20_000)
    """How many context words are chosen for being near a target."""
    frequent: int = Field(1500, ge=0, le=20_000)
    """How many are chosen for being common."""

    def describe(self, language: str) -> str:
        return (
            f"second-order random indexing (Jenkins et al. 2025) of up to {self.context} "
            f"{self.level}s on each side, among the {self.associated:,} most associated with a "
            f"target and the {self.frequent:,} commonest, with {self.space}"
        )
