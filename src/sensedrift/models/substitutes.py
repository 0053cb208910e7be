"""The words that could stand in a target's place, and mean what it means there."""

import numpy as np

from sensedrift.marked import Marked
from sensedrift.models.pieces import Passage, Rider, pieces_of, to_passages
from sensedrift.models.sense_encoder import SenseEncoder
from sensedrift.models.vectors import Vectors, unit

_WINDOW = 32  # pieces of a sentence
_AT_ONCE = 64  # riders in a passage
_CANDIDATES = 48
_ALONE = 0.15  # the weight of a word's meaning outside the sentences
_PIECE = 0.08  # what each further piece costs, in cuts: a rare word takes on any meaning


def word_vectors(encoder: SenseEncoder, words: list[str]) -> Vectors:
    """Read each word without any context. One that the tokenizer drops gets zeros."""
    pieces = pieces_of(encoder.tokenizer, words)
    vectors = np.zeros((len(words), encoder.width), np.float32)
    if read := [row for row, ids in enumerate(pieces) if ids]:
        vectors[read] = _riding(encoder, [Marked("a", 0, 1)], [pieces[row] for row in read])[0]
    return vectors


def substitutes(
    encoder: SenseEncoder,
    texts: list[Marked],
    own: Vectors,
    words: list[str],
    alone: Vectors,
    cut: float,
) -> dict[str, float]:
    """Rank the `words` by how near they come to the target's `own` vectors in the texts.

    Those are the first rows, and the mean of all rows counts as much. Only the words are tried that
    are nearest when read `alone`. Each has its mean distance, in cuts.
    """
    centre = unit(unit(own).sum(axis=0))
    apart, goals = 1 - alone @ centre, (unit(own[: len(texts)]) + centre) / 2
    rows = [row for row in np.argsort(apart, kind="stable")[:_CANDIDATES] if alone[row].any()]
    if not rows:
        return {}
    pieces = pieces_of(encoder.tokenizer, [words[row] for row in rows])
    distances = 1 - np.einsum("twd,td->w", _riding(encoder, texts, pieces), goals) / len(texts)
    costs = (distances + _ALONE * apart[rows]) / cut + _PIECE * np.array(list(map(len, pieces)))
    return {words[rows[n]]: float(distances[n] / cut) for n in np.argsort(costs, kind="stable")}


def _riding(encoder: SenseEncoder, texts: list[Marked], pieces: list[list[int]]) -> Vectors:
    """Put each word in each text's target's place, as texts × words × dimensions."""
    passages = [
        Passage(text.ids, [], tuple(Rider(ids, *text.words) for ids in pieces[at : at + _AT_ONCE]))
        for text in to_passages(encoder.tokenizer, texts, _WINDOW)
        for at in range(0, len(pieces), _AT_ONCE)
    ]
    return unit(encoder.read(passages, encoder.layers, 2)[0]).reshape(len(texts), len(pieces), -1)
