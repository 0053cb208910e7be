"""Second-order use vectors: the sum of the context words' type vectors (Schütze 1998)."""

import numpy as np

from sensedrift.models.type_vectors.store import TypeVectors
from sensedrift.models.vectors import Vectors
from sensedrift.spelling import is_word
from sensedrift.text.language.tokens import tokenize
from sensedrift.text.records import Use


def context_words(use: Use, level: str, width: int) -> list[str]:
    """Up to `width` forms or lemmas on each side. Punctuation and the target are left out."""
    marked, split = (use.lemma, str.split) if level == "lemma" else (use.token, tokenize)
    left, right = (list(filter(is_word, split(side))) for side in (marked.left, marked.right))
    return left[-width:] + right[:width]


def context_sums(
    contexts: list[list[str]], types: TypeVectors, weights: Vectors | None = None
) -> Vectors:
    """Sum each context's type vectors, with `weights` by row of `types`; NaN if none is known."""
    sums = np.full((len(contexts), types.vectors.shape[1]), np.nan, np.float32)
    rows = types.rows([word for words in contexts for word in words])
    ends = np.cumsum([len(words) for words in contexts], dtype=int)
    for index, word_rows in enumerate(np.split(rows, ends)[:-1]):
        if len(known := word_rows[word_rows >= 0]):
            scale = 1 if weights is None else weights[known, None]
            sums[index] = (types.vectors[known] * scale).sum(axis=0)
    return sums


def contexts_of(uses: list[Use], level: str, width: int) -> tuple[list[str], list[list[str]]]:
    """All that a model of type vectors reads: the ids, and the words around each use."""
    return [use.id for use in uses], [context_words(use, level, width) for use in uses]
