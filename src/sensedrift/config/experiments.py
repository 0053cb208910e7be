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
    """`pairs` are the thesis's, matched by frequency, or the data's own; or `path` lists them."""

    pairs: Literal["thesis", "auto", "data"] = "auto"
    path: ExistingPath | None = None
    encoding: Encoding | None = None
    count: PositiveInt = 20
    min_uses: int = Field(100, ge=2)
    max_uses: int = Field(1000, le=5000)
    runs: int = Field(10, ge=1, le=100)
    models: Annotated[list[str], OneOrMore] = []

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
    sets: list[Annotated[list[int], OneOrMore, Field(min_length=1)]] = Field(min_length=1)

    @property
    def variants(self) -> dict[str, list[int]]:
        """Each set is a model of its own, by this name."""
        return {f"{self.model} [{' '.join(map(str, layers))}]": layers for layers in self.sets}


class Plot(Section):
    target: Word
    model: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_word(cls, given: Any) -> Any:
        return {"target": given} if isinstance(given, str) else given
