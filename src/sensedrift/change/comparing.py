"""What is compared across periods."""

from pathlib import Path

from sensedrift.change.neighbours import neighbour_graph
from sensedrift.models.vectors import Vectors, concatenate, present, read_masked, read_vectors, unit


def with_masked(vectors: Vectors, masked: Vectors | None) -> Vectors:
    """A use's vector beside the one that its context alone suggests, if the model gives that.

    The first knows the word's familiar senses, and pulls a wholly new one towards them. The
    second has no such prejudice, but much that is peculiar to its sentence. Adding its nearest
    neighbours keeps only what several uses share.
    """
    if masked is None:
        return vectors
    masked, has = unit(masked), present(masked)
    if has.sum() > 1:
        masked[has] += neighbour_graph(masked[has]) @ masked[has]
    return concatenate([vectors, masked], "parts")


def read_compared(path: Path) -> Vectors:
    return with_masked(read_vectors(path), read_masked(path))
