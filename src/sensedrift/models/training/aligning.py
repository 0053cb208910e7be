"""Which words of two parallel texts stand for each other."""

import numpy as np
from numpy.typing import NDArray

Sentence = list[str]
Numbers = NDArray[np.int64]

_ROUNDS = 6
_DIAGONAL = 4  # How strongly words at like places in their sentences attract each other.
_UNPAIRED = 0.08  # The chance that a word has no counterpart.
_SURE = 0.5  # The least chance of a link, from either side.
_STEM = 5  # letters, by which words count as the same


def links(pairs: list[tuple[Sentence, Sentence]]) -> list[list[tuple[int, int]]]:
    """For each pair of sentences, the places of the words that each side takes for the other's.

    The model is IBM's second, with the diagonal of Dyer et al. (2013), fitted in both directions.
    """
    (first, lengths), (second, widths) = (_numbered([p[side] for p in pairs]) for side in (0, 1))
    pair = np.repeat(np.arange(len(pairs)), sizes := lengths * widths)
    i, j = np.divmod(np.arange(len(pair)) - _starts(sizes)[pair], widths[pair])
    nearness = np.exp(-_DIAGONAL * abs((i + 0.5) / lengths[pair] - (j + 0.5) / widths[pair]))
    a, b = _starts(lengths)[pair] + i, _starts(widths)[pair] + j
    _, entry = np.unique(first[a] * len(second) + second[b], return_inverse=True)
    sure = _chances(entry, first[a], b, second, nearness) > _SURE
    sure &= _chances(entry, second[b], a, first, nearness) > _SURE
    found: list[list[tuple[int, int]]] = [[] for _ in pairs]
    for number, *places in np.column_stack([pair[sure], i[sure], j[sure]]).tolist():
        found[number].append(tuple(places))
    return found


def _numbered(sentences: list[Sentence]) -> tuple[Numbers, Numbers]:
    """The stems of all the words as numbers, end to end, and the sentences' lengths."""
    numbers: dict[str, int] = {}
    stems = (word.casefold()[:_STEM] for sentence in sentences for word in sentence)
    words = [numbers.setdefault(stem, len(numbers)) for stem in stems]
    return np.array(words, np.int64), np.array(list(map(len, sentences)), np.int64)


def _starts(sizes: Numbers) -> Numbers:
    return sizes.cumsum() - sizes


def _chances(
    entry: Numbers, source: Numbers, place: Numbers, stems: Numbers, nearness: NDArray[np.float64]
) -> NDArray[np.float64]:
    """For each possible link, the chance that its `source` stem gave the word at its `place`.

    Links of the same two stems share an `entry` in the dictionary that is learned.
    """
    prior = (1 - _UNPAIRED) * nearness / np.bincount(place, nearness)[place]
    unpaired = _UNPAIRED * np.bincount(stems)[stems] / len(stems)
    chances = prior
    for _ in range(_ROUNDS):
        joint = prior * np.bincount(entry, chances)[entry] / np.bincount(source, chances)[source]
        chances = joint / (np.bincount(place, joint, len(stems)) + unpaired)[place]
    return chances
