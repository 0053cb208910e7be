"""The kind `marker`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from sensedrift.kinds.pretrained import Pretrained

if TYPE_CHECKING:
    from sensedrift.models.transformer import Encoder


class Marker(Pretrained):
    """A sentence encoder that was trained with markers around the target."""

    has_cut = True

    kind: Literal["marker"] = "marker"

    @staticmethod
    def load(folder: Path, trained: Path | None, **hardware: Any) -> tuple["Encoder", float | None]:
        from sensedrift.models.marker_encoder import CUT, MarkerEncoder

        return MarkerEncoder(folder, **hardware), CUT

    def default_checkpoint(self, language: str) -> str:
        return "pierluigic/xl-lexeme"

    def describe(self, language: str) -> str:
        return f"the sentence vector of {self.encoder}, with the target between markers"
