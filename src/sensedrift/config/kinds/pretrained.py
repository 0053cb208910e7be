"""What the kinds share whose vectors come from a pretrained encoder."""

from typing import ClassVar, Self

from pydantic import model_validator

from sensedrift.config.kinds.interface import ModelKind, View
from sensedrift.config.section import ExistingPath, Section

_VIEWS = {
    "token": "the text as it is written",
    "lemma": "the text in lemmas",
    "toklem": "the text with the target's lemma in its place",
}
_WORKS = {  # by a part of a checkpoint's name
    "MiniLM": "Wang et al. 2020; Reimers and Gurevych 2019",
    "/xlm-roberta": "Conneau et al. 2020",
    "/bert": "Devlin et al. 2019",
}


class Weights(Section):
    """Where a pretrained model comes from: Hugging Face, or a folder."""

    checkpoint: str | None = None
    """An encoder's name on Hugging Face. The default depends on the [kind and
    language](methods.md#models)."""
    revision: str | None = None
    """A commit, tag or branch. By default an adapter's own, or the tested one of a
    [default checkpoint](methods.md#models); else the copy already downloaded, or the latest."""
    path: ExistingPath | None = None
    """A local folder, in place of a checkpoint."""

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.path and (self.checkpoint or self.revision):
            raise ValueError("give either a path, or a checkpoint and its revision.")
        return self

    def default_checkpoint(self, language: str) -> str:
        return "sentence-transformers/all-MiniLM-L6-v2"


class Pretrained(Weights, ModelKind):
    """A model whose vectors come from a pass through a pretrained encoder."""

    stage = "embed"
    loader: ClassVar[str]  # the module in `models` whose `load` gives the encoder and its cut

    view: View | None = "token"

    @property
    def layer_set(self) -> list[int]:
        """The layers to average, or none where the kind has no choice of layers."""
        return []

    @property
    def encoder(self) -> str:
        name = self.path.name if self.path else f"{self.checkpoint}, revision {self.revision:.8}"
        works = (f" ({work})" for part, work in _WORKS.items() if part in f"/{self.checkpoint}")
        return f"{name}{next(works, '')}, which read {_VIEWS[self.view or 'token']}"
