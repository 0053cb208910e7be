"""What the rest of the workflow asks of a kind of model."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field

from sensedrift.config.section import Section
from sensedrift.marked import Marked

View = Literal["token", "lemma", "toklem"]
Embed = Callable[[list[Marked]], Any]  # It gives an array with a row for each text.


class ModelKind(Section):
    stage: ClassVar[str]  # the rule that makes its vectors
    measure: ClassVar[str] = "apd"  # that ranks, unless the config names another
    has_cut: ClassVar[bool] = False  # whether it brings the distance at which two senses part
    testable: ClassVar[bool] = True  # whether each use has a vector of its own

    seed: int | None = Field(None, ge=0, lt=2**32)
    """The seed for this model's training and clustering. The top level's still draws the sample."""

    @property
    def name_of_kind(self) -> str:
        return str(dict(self)["kind"])

    @property
    def standardizes(self) -> bool:
        return bool(dict(self).get("standardize"))

    def describe(self, language: str) -> str:
        """End the report's sentence "Each use was represented by …", for a study's language."""
        return f"its vector from the model “{self.name_of_kind}”"


class PerUse(ModelKind):
    """A model that needs nothing but a use's text. It has no rules of its own."""

    stage = "plugin_vectors"

    view: View = "token"
    standardize: bool = False
    """[Standardise](methods.md#models) each dimension of the vectors."""

    def load(self) -> Embed:
        """Load the model. This is called once in a job, and only if a target is not cached."""
        raise NotImplementedError

    def fingerprint(self) -> str:
        """A fingerprint of any code outside sensedrift that the model runs."""
        return ""

    @property
    def files(self) -> list[Path]:
        """The files that the model's keys name. Their contents count as its settings do."""
        paths = [value for _, value in self if isinstance(value, Path)]
        contents = (file for path in paths for file in sorted([path, *path.rglob("*")]))
        return [file for file in contents if file.is_file()]
