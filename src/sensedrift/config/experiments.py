"""The keys of the experiments."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from sensedrift.config.section import Encoding, ExistingPath, OneOrMore, Section, Word

Experiment = Literal[
    "pseudowords",
    "sense_clustering",
    "graded_change",
    "binary_change",
    "thresholds",
    "influences",
    "layers",
    "gold_senses",
    "plots",
    "ratings",
    "adaptation",
    "compounds",
]


class Pseudowords(Section):
    """The [pseudowords](papers.md#experiments)."""

    pairs: Literal["thesis", "auto", "data"] = "auto"
    """`auto` pairs neighbours in frequency, within a part of speech where there are tags. `thesis`
    takes its 135 pairs. `data` takes the data's own words, as they are, if their gold has two or
    more senses."""
    path: ExistingPath | None = None
    """A table of your own pairs, with the columns `word1`, `word2` and optionally `pos`."""
    encoding: Encoding | None = None
    """The encoding of that table."""
    count: PositiveInt = 20
    """How many pairs `auto` draws."""
    min_uses: int = Field(100, ge=2)
    """The uses that each word needs. A pair with fewer is listed and left out."""
    max_uses: int = Field(1000, le=5000)
    """The most uses that are taken of each word."""
    runs: int = Field(10, ge=1, le=100)
    """How often k-means is run, each time starting from another sample."""
    models: Annotated[list[str], OneOrMore] = []
    """The models to test. By default all."""

    @model_validator(mode="after")
    def _range(self) -> Self:
        if self.min_uses > self.max_uses:
            raise ValueError("min_uses is above max_uses.")
        unused = self.model_dump(exclude={"pairs", "runs", "models"}, exclude_defaults=True)
        if self.pairs == "data" and unused:
            raise ValueError(f'"pairs: data" takes the words as they are. Remove {min(unused)}.')
        return self


class Layers(Section):
    """Layer sets to try in place of a transformer's own."""

    model: str
    """The transformer's name."""
    sets: list[Annotated[list[int], OneOrMore, Field(min_length=1)]] = Field(min_length=1)
    """The sets to try, each as a list of layers."""

    @property
    def variants(self) -> dict[str, list[int]]:
        """The layer sets, by the name of the model that each one makes."""
        return {f"{self.model} [{' '.join(map(str, layers))}]": layers for layers in self.sets}


class Plot(Section):
    """A word alone stands for `{target: word}`."""

    target: Word
    """A target, planted word or pseudoword."""
    model: str | None = None
    """The model whose vectors are drawn. By default the primary one."""

    @model_validator(mode="before")
    @classmethod
    def _from_word(cls, given: Any) -> Any:
        return {"target": given} if isinstance(given, str) else given
