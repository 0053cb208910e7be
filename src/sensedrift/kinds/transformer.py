"""The kind `transformer`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from sensedrift.kinds.pretrained import Pretrained
from sensedrift.sections.section import OneOrMore, Section

if TYPE_CHECKING:
    from sensedrift.models.transformer import Encoder


class Adaptation(Section):
    """[Masked-language training](training.md#adapting-a-transformer-to-a-corpus)."""

    steps: int = Field(1000, ge=1, le=1_000_000)
    """How many steps to train for."""
    batch: int = Field(2048, ge=64, le=65_536)
    """The number of subword pieces in a step."""
    learning_rate: float = Field(5e-5, gt=0, le=0.01)
    """The learning rate at its peak."""


class Transformer(Pretrained):
    """Any Hugging Face encoder."""

    kind: Literal["transformer"] = "transformer"
    layers: Annotated[list[int], OneOrMore] = Field([1, -1], min_length=1)
    """The layers to average. 0 is the embeddings, and −1 the last."""
    standardize: bool = False
    """[Standardise](methods.md#models) each dimension of the vectors."""
    adapt: Adaptation | None = None
    """Adapt it to the reference corpus first."""

    @staticmethod
    def load(folder: Path, trained: Path | None, **hardware: Any) -> tuple["Encoder", float | None]:
        from sensedrift.models.transformer import Encoder

        return Encoder(trained or folder, **hardware), None

    @property
    def layer_set(self) -> list[int]:
        return self.layers

    def default_checkpoint(self, language: str) -> str:
        own = {"en": "uncased", "de": "german-cased"}.get(language, "multilingual-cased")
        return f"google-bert/bert-base-{own}"

    def describe(self, language: str) -> str:
        adapted = f", after {self.adapt.steps} steps of adaptation" if self.adapt else ""
        layers = ", ".join(map(str, self.layers))
        return f"the mean of the layers {layers} of {self.encoder}{adapted} (Laicher 2020)"
