"""Use vectors from a sentence encoder that is told its target by markers, as XL-LEXEME is."""

from pathlib import Path
from typing import Any

from sensedrift.marked import Marked
from sensedrift.models.packed import LayerSet
from sensedrift.models.pieces import Passage
from sensedrift.models.pooling import read_pooling
from sensedrift.models.transformer import Encoder
from sensedrift.models.vectors import Vectors

CUT = 0.5  # Not calibrated: it is the distance to which XL-LEXEME was trained to push two senses.


class MarkerEncoder(Encoder):
    def __init__(self, folder: Path | str, **hardware: Any) -> None:
        super().__init__(folder, **hardware)
        self._pooling = read_pooling(Path(folder))
        self.max_length = min(self.max_length, self._pooling.max_length or self.max_length)
        self._markers = self.tokenizer(["<t>", "</t>"], add_special_tokens=False)["input_ids"]

    def embed(self, texts: list[Marked], layer_sets: list[LayerSet] | None = None) -> list[Vectors]:
        """Embed the texts as one matrix, since the pooling reads the last layer alone."""
        return super().embed(texts, [(self.model.config.num_hidden_layers,)])

    def passages(self, texts: list[Marked]) -> list[Passage]:
        """Tokenize and mark the texts. Markers go in as ids, so a corpus's `<t>` marks nothing."""
        if self._pooling.lower_case:
            texts = [Marked.join(t.left.lower(), t.word.lower(), t.right.lower()) for t in texts]
        parts = [part for text in texts for part in (text.left, text.word, text.right)]
        ids = self.tokenizer(
            parts or [""], add_special_tokens=False, split_special_tokens=True, verbose=False
        )["input_ids"]
        return [self._marked(*ids[at : at + 3]) for at in range(0, len(parts), 3)]

    def _marked(self, left: list[int], word: list[int], right: list[int]) -> Passage:
        """Join three parts, tokenized apart as in XL-LEXEME. If too long, each side gets half."""
        if not word:
            return Passage([], [])
        (opening, closing), most = self._markers, self.max_length - 2
        middle = [*opening, *word, *closing][:most]
        if len(left) + len(middle) + len(right) > most:
            half = (most - len(middle)) // 2
            left, right = left[max(0, len(left) - half) :], right[:half]
        ids = [self.tokenizer.cls_token_id, *left, *middle, *right, self.tokenizer.sep_token_id]
        return Passage(ids, [list(range(len(ids))) if self._pooling.mode == "mean" else [0]])


def load(folder: Path, _: None, **hardware: Any) -> tuple[MarkerEncoder, float]:
    """Load the encoder, with its distance between senses."""
    return MarkerEncoder(folder, **hardware), CUT
