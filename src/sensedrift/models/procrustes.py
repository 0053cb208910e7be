"""Skip-gram for each period, aligned by orthogonal Procrustes (Hamilton et al. 2016)."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy.linalg import orthogonal_procrustes

from sensedrift.errors import InputError
from sensedrift.models.type_vectors.store import TypeVectors, save_type_vectors
from sensedrift.models.type_vectors.vocabulary import build_vocabulary
from sensedrift.models.vectors import Vectors, unit
from sensedrift.text.dates import Periods


def train_aligned(
    parts: list[Path],
    periods: Periods,
    folder: Path,
    report: Callable[[str], None],
    **skip_gram: Any,
) -> None:
    """Write type vectors into a subfolder for each period, by its number, if it has the text."""
    from sensedrift.models.type_vectors.word2vec import train  # gensim is slow to load.

    before = None
    for number, (name, years) in enumerate(periods.items()):
        report(f"{number} of {len(periods)} periods")
        with TemporaryDirectory() as scratch:
            build_vocabulary(parts, Path(scratch), level="lemma", within={name: years})
            (raw := Path(scratch, "raw")).mkdir()
            try:
                train(Path(scratch), raw, **skip_gram)
            except InputError:  # too few words
                continue
            trained = TypeVectors.load(raw)
            words = trained.words.to_pylist()
            vectors = unit(trained.vectors - trained.vectors.mean(0))
        if before:
            vectors = aligned(vectors, before.vectors, before.rows(words))
        (subfolder := folder / str(number)).mkdir()
        save_type_vectors(subfolder, words, vectors)
        before = TypeVectors.load(subfolder)


def aligned(vectors: Vectors, goal: Vectors, rows: np.ndarray) -> Vectors:
    """Rotate the vectors as near to the goal as can be. `rows` has each word's row there, or -1."""
    rotation, _ = orthogonal_procrustes(vectors[rows >= 0], goal[rows[rows >= 0]])
    return np.asarray(vectors @ rotation)


class Spaces:
    """The vector spaces that `train_aligned` wrote. Each is loaded when it is first needed."""

    def __init__(self, folder: Path, periods: list[str], dimensions: int) -> None:
        self._folders = {name: folder / str(number) for number, name in enumerate(periods)}
        self._missing = np.full(dimensions, np.nan)
        self._load, self._vector = cache(TypeVectors.load), cache(self._looked_up)

    def vectors(self, words: list[tuple[str, str]], *, real: bool) -> tuple[Vectors, str]:
        """Look up (period, lemma) pairs; say why any fail. Only `real` words are in the text."""
        rows = [self._vector(*word) if real else self._missing for word in words]
        why = "is a phrase, or is rare in the period's text" if real else "is not in the text"
        return np.reshape(rows, (len(words), len(self._missing))), f"the word {why}"

    def _looked_up(self, period: str, lemma: str) -> Vectors:
        if not self._folders[period].exists():
            return self._missing
        space = self._load(self._folders[period])
        return space.vectors[row] if (row := space.rows([lemma])[0]) >= 0 else self._missing
