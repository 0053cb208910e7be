"""Second-order random indexing, as Jenkins et al. (2025) use it."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from sensedrift.config.kinds.random_indexing import RandomIndexing
from sensedrift.models.context_sum import context_words
from sensedrift.models.type_vectors.blocks import Matrix
from sensedrift.models.type_vectors.store import TypeVectors
from sensedrift.models.type_vectors.vocabulary import frequent_words
from sensedrift.models.vectors import Vectors
from sensedrift.naming import stable_seed
from sensedrift.spelling import fold
from sensedrift.text.language.letters import is_letters
from sensedrift.text.records import Use
from sensedrift.uses.lexicon import COMMONEST

_SIGNS = np.repeat([1, -1], 10).astype(np.float32)


def index_vectors(words: list[str], dimensions: int, seed: int) -> csr_array:
    """Ten +1 and ten −1 for each word, at places that depend on the word alone."""
    places = [
        np.random.default_rng(stable_seed(seed, word)).choice(dimensions, len(_SIGNS), False)
        for word in words
    ]
    cells = np.tile(_SIGNS, len(words)), np.ravel(places), np.arange(len(words) + 1) * len(_SIGNS)
    return csr_array(cells, shape=(len(words), dimensions))


def words_around(uses: list[Use], level: str, width: int) -> Counter[str]:
    return Counter(fold(word) for use in uses for word in context_words(use, level, width))


def context_words_for(
    samples: Iterable[list[Use]], vocabulary: Path, model: RandomIndexing
) -> tuple[list[str], list[str]]:
    """List the vocabulary's frequent words, and those chosen as the targets' context words."""
    table = frequent_words(vocabulary, vocabulary=model.vocabulary, min_count=model.min_count)
    counts = table.to_pandas().set_index("word")["count"]
    around = (words_around(uses, model.level, model.context) for uses in samples)
    limits = {"associated": model.associated, "frequent": model.frequent}
    return list(counts.index), choose_context_words(counts, around, **limits)


def choose_context_words(
    counts: pd.Series, around: Iterable[Counter[str]], *, associated: int, frequent: int
) -> list[str]:
    """The words most drawn to any target, by chi-square, and the commonest past the very top.

    `counts` has the corpus's words, the commonest first. `around` has those near each target.
    """
    best, total = np.zeros(len(counts)), float(counts.sum())
    for near in around:
        rows = counts.index.get_indexer(pd.Index(list(near), dtype="str"))
        seen, rows, size = np.array(list(near.values()))[rows >= 0], rows[rows >= 0], near.total()
        elsewhere = counts.to_numpy(float)[rows]
        excess, both = seen * total - elsewhere * size, seen + elsewhere
        chi_square = (size + total) * excess**2 / (size * total * both * (size + total - both))
        best[rows] = np.maximum(best[rows], np.where((excess > 0) & (seen > 1), chi_square, 0))
    drawn = np.argsort(-best, kind="stable")[: min(associated, np.count_nonzero(best))]
    common = [word for word in counts.index[COMMONEST:] if is_letters(word, 3)]
    return sorted({*counts.index[drawn], *common[:frequent]})


def context_vectors(
    words: list[str], chosen: list[str], counts: Matrix, dimensions: int, seed: int
) -> Vectors:
    """Give each chosen word the mean of its neighbours' index vectors."""
    rows = pd.Index(words).get_indexer(chosen)
    return neighbour_means(rows, counts, index_vectors(words, dimensions, seed))


def neighbour_means(
    rows: np.ndarray, blocks: Iterable[tuple[int, csr_array]], index: csr_array
) -> Vectors:
    """For some rows of the co-occurrence matrix, the mean of the neighbours' index vectors."""
    means = np.zeros((len(rows), index.shape[1]), np.float32)
    for first, block in blocks:
        inside = (first <= rows) & (rows < first + block.shape[0])
        counts = block[rows[inside] - first].astype(np.float64)
        means[inside] = (counts @ index).toarray() / np.maximum(1, counts.sum(axis=1))[:, None]
    return means


def second_order(contexts: list[list[str]], types: TypeVectors, seed: int) -> Vectors:
    """The mean of a use's context words' vectors. Without any, that of its index vectors."""
    vectors = np.full((len(contexts), types.vectors.shape[1]), np.nan, np.float32)
    for row, words in enumerate(contexts):
        word_rows = types.rows(words)
        if len(known := word_rows[word_rows >= 0]):
            vectors[row] = types.vectors[known].mean(axis=0)
        elif words:
            index = index_vectors(list(map(fold, words)), vectors.shape[1], seed)
            vectors[row] = index.mean(axis=0)
    return vectors
