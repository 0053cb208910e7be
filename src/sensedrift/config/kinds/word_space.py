"""What the kinds share that have a vector for each word."""

from typing import Literal

from pydantic import Field, PositiveInt

from sensedrift.config.kinds.interface import ModelKind, View

Weighting = Literal["idf", "none"]


class WordSpace(ModelKind):
    """A vector for each word."""

    dimensions: int = Field(100, ge=1, le=1000)
    """The length of the words' vectors."""
    window: int = Field(5, ge=1, le=1000)
    """How many words on each side are used for counting or training."""
    min_count: PositiveInt = 5
    """How often a word must occur to get a vector."""
    vocabulary: int = Field(100_000, ge=2, le=2_000_000)
    """The most words that get a vector."""

    @property
    def space(self) -> str:
        """The space's size, as a phrase for the methods paragraph."""
        return (
            f"{self.dimensions} dimensions and a window of {self.window} words, for up to "
            f"{self.vocabulary:,} words that occur at least {self.min_count} times"
        )


class TypeVectorModel(WordSpace):
    """A use's vector is made of its context words' vectors."""

    stage = "context_sums"

    view: View = "lemma"
    context: PositiveInt = 20
    """How many words on each side make a use's vector."""
    standardize: bool = False
    """[Standardise](methods.md#models) each dimension of the vectors."""

    @property
    def level(self) -> Literal["form", "lemma"]:
        """What counts as a word. The target is left out, so `toklem` equals `token`."""
        return "lemma" if self.view == "lemma" else "form"

    def summed(self, weighting: Weighting, vectors: str) -> str:
        return (
            f"the {'IDF-weighted' if weighting == 'idf' else 'plain'} sum of the vectors of up to "
            f"{self.context} {self.level}s on each side (Schütze 1998; Laicher 2020), "
            f"from {vectors}"
        )
