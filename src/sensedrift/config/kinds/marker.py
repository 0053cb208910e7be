"""The kind `marker`."""

from typing import Literal

from sensedrift.config.kinds.pretrained import Pretrained


class Marker(Pretrained):
    """A sentence encoder that was trained with markers around the target."""

    loader = "marker_encoder"
    has_cut = True

    kind: Literal["marker"] = "marker"

    def default_checkpoint(self, language: str) -> str:
        return "pierluigic/xl-lexeme"

    def describe(self, language: str) -> str:
        return f"the sentence vector of {self.encoder}, with the target between markers"
