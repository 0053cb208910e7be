"""What is compared across periods."""

from pathlib import Path

from sensedrift.models.vectors import Vectors, concatenate, read_masked, read_vectors


def with_masked(vectors: Vectors, masked: Vectors | None) -> Vectors:
    """A use's vector beside the one that its context alone suggests, if the model gives that.

    The first knows the word's familiar senses, and pulls a wholly new one towards them. The
    second has no such prejudice.
    """
    return vectors if masked is None else concatenate([vectors, masked], "parts")


def read_compared(path: Path) -> Vectors:
    return with_masked(read_vectors(path), read_masked(path))
