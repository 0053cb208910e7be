"""The kind `procrustes`."""

from typing import Literal

from pydantic import PositiveInt

from sensedrift.config.kinds.word_space import WordSpace


class Procrustes(WordSpace):
    """Skip-gram on each period's text, with the spaces turned onto each other."""

    stage = "period_vectors"
    testable = False

    kind: Literal["procrustes"] = "procrustes"
    epochs: PositiveInt = 5
    """Passes over each period's text."""

    def describe(self, language: str) -> str:
        return (
            "its word's skip-gram vector in its period, aligned by orthogonal Procrustes "
            f"(Hamilton et al. 2016), after {self.epochs} epochs with {self.space}"
        )
