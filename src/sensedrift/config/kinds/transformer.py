"""The kind `transformer`."""

from typing import Annotated, Literal

from pydantic import Field

from sensedrift.config.kinds.pretrained import Pretrained
from sensedrift.config.section import OneOrMore, Section


class Adaptation(Section):
    """[Masked-language training](development.md#training)."""

    steps: int = Field(1000, ge=1, le=1_000_000)
    """How many steps to train for."""
    batch: int = Field(2048, ge=64, le=65_536)
    """The number of subword pieces in a step."""
    learning_rate: float = Field(5e-5, gt=0, le=0.01)
    """The learning rate at its peak."""


class Transformer(Pretrained):
    """Any Hugging Face encoder."""

    loader = "transformer"

    kind: Literal["transformer"] = "transformer"
    layers: Annotated[list[int], OneOrMore] = Field([1, -1], min_length=1)
    """The layers to average. 0 is the embeddings, and −1 the last."""
    standardize: bool = False
    """[Standardise](methods.md#models) each dimension of the vectors."""
    adapt: Adaptation | None = None
    """Adapt it to the reference corpus first."""

    @property
    def layer_set(self) -> list[int]:
        return self.layers

    def default_checkpoint(self, language: str) -> str:
        variant = {"en": "uncased", "de": "german-cased"}.get(language, "multilingual-cased")
        return f"google-bert/bert-base-{variant}"

    def describe(self, language: str) -> str:
        adapted = f", after {self.adapt.steps} steps of adaptation" if self.adapt else ""
        layers = ", ".join(map(str, self.layers))
        return f"the mean of the layers {layers} of {self.encoder}{adapted} (Laicher 2020)"
