"""The kind `ppmi_svd`."""

from typing import Literal

from pydantic import Field

from sensedrift.config.kinds.word_space import TypeVectorModel, Weighting


class PpmiSvd(TypeVectorModel):
    """Sums of vectors from co-occurrence counts, PPMI and SVD."""

    kind: Literal["ppmi_svd"] = "ppmi_svd"
    weighting: Weighting = "idf"
    """How the context words are weighted."""
    window: int = Field(20, ge=1, le=1000)
    alpha: float = Field(1, gt=0, le=1)
    """Smoothing of the context distribution."""
    gamma: float = Field(0, ge=0, le=1)
    """The power of the singular values."""

    def describe(self, language: str) -> str:
        method = f"PPMI (α = {self.alpha:g}) and SVD (γ = {self.gamma:g})"
        return self.summed(self.weighting, f"{method} with {self.space}")
