"""The kind `word2vec`."""

import glob
from pathlib import Path
from typing import Literal

from pydantic import PositiveInt

from sensedrift.config.kinds.word_space import TypeVectorModel, Weighting
from sensedrift.config.section import Encoding, ExistingPath


class Word2Vec(TypeVectorModel):
    """Sums of skip-gram vectors, trained on the reference corpus or read from a file."""

    kind: Literal["word2vec"] = "word2vec"
    weighting: Weighting = "idf"
    """How the context words are weighted."""
    epochs: PositiveInt = 5
    """Passes over the text."""
    workers: PositiveInt = 1
    """Training threads. More are faster, but then each training differs."""
    path: ExistingPath | None = None
    """A [vector file](formats.md#other-files), in place of training."""
    encoding: Encoding = "utf-8"
    """The encoding of that file."""
    unicode_errors: Literal["strict", "replace"] = "strict"
    """`replace` reads past broken bytes."""

    @property
    def files(self) -> list[Path]:
        """The vector file, and any arrays that gensim saved beside it."""
        if not self.path:
            return []
        arrays = self.path.parent.glob(f"{glob.escape(self.path.name)}.*.np[yz]")
        return [self.path, *sorted(arrays)]

    def describe(self, language: str) -> str:
        trained = f"{self.epochs} epochs of word2vec's skip-gram with {self.space}"
        return self.summed(self.weighting, f"the file {self.path.name}" if self.path else trained)
