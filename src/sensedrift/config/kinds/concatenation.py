"""The kind `concatenation`."""

from typing import Literal

from pydantic import Field

from sensedrift.config.kinds.interface import ModelKind


class Concatenation(ModelKind):
    """Other models' vectors, end to end."""

    stage = "concatenate"

    kind: Literal["concatenation"] = "concatenation"
    parts: list[str] = Field(min_length=2)
    """The names of two or more other models."""
    normalize: Literal["parts", "whole"] = "parts"
    """With `parts`, each gets unit length first. With `whole`, the longer part dominates."""

    def describe(self, language: str) -> str:
        return f"the joined vectors of the models {' and '.join(self.parts)}"
