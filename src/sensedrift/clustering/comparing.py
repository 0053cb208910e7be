"""A use's two vectors as one, for senses and scores."""

from pathlib import Path

from sensedrift.clustering.neighbours import neighbour_graph
from sensedrift.models.vectors import Vectors, concatenate, present, read_masked, read_vectors, unit


def with_masked(vectors: Vectors, masked: Vectors | None) -> Vectors:
    """A use's vector beside the one that its context alone suggests, if the model gives that.

    The first knows the word's familiar senses, and pulls a wholly new one towards them. The
    second has no such prejudice.
    """
    return vectors if masked is None else concatenate([vectors, smoothed(masked)], "parts")


def smoothed(masked: Vectors) -> Vectors:
    """Much of a masked vector is peculiar to its sentence. This keeps what its neighbours share."""
    masked, has = unit(masked), present(masked)
    if has.sum() > 1:
        masked[has] += neighbour_graph(masked[has]) @ masked[has]
    return unit(masked)


def read_compared(path: Path) -> Vectors:
    return with_masked(read_vectors(path), read_masked(path))
