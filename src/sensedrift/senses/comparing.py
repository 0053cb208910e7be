"""A use's two vectors as one, for senses and scores."""

import math

import numpy as np

from sensedrift.models.vectors import Flags, UseVectors, Vectors, concatenate, present, unit
from sensedrift.senses.neighbours import neighbour_graph


def with_masked(vectors: Vectors, masked: Vectors | None) -> Vectors:
    """A use's vector beside the one that its context alone suggests, if the model gives that.

    The first knows the word's familiar senses, and pulls a wholly new one towards them. The
    second has no such prejudice.
    """
    return vectors if masked is None else concatenate([vectors, smoothed(masked)], "parts")


def beside_sample(vectors: Vectors, masked: Vectors | None, sampled: int) -> Vectors:
    """Join as `with_masked` does, where further uses follow the sample. None sways another."""
    if masked is None:
        return vectors
    sample, further = unit(masked[:sampled]), unit(masked[sampled:])
    if len(known := sample[present(sample)]):
        for row in further:
            row += known[np.argsort(-known @ row)[: math.isqrt(len(known) - 1)]].sum(axis=0)
    return concatenate([vectors, np.vstack([smoothed(sample), further])], "parts")


def smoothed(masked: Vectors) -> Vectors:
    """Keep what masked vectors share with their neighbours. Much is peculiar to one sentence."""
    masked, has = unit(masked), present(masked)
    if has.sum() > 1:
        masked[has] += neighbour_graph(masked[has]) @ masked[has]
    return unit(masked)


def apart_from_rest(points: Vectors, groups: Flags) -> Vectors:
    """The cosine distance between each group's mean and the other points'. A group is a row."""
    return np.asarray(1 - (unit(groups @ points) * unit(~groups @ points)).sum(axis=1))


def stacked(files: list[UseVectors]) -> tuple[Vectors, Vectors | None]:
    """The own and the masked vectors of several files. One without any vector has no width."""

    def joined(parts: list[Vectors]) -> Vectors:
        width = max(part.shape[1] for part in parts)
        return np.vstack([np.broadcast_to(part, (len(part), width)) for part in parts])

    masked = [rows for file in files if (rows := file.masked()) is not None]
    return joined([file.read() for file in files]), joined(masked) if masked else None


def compared(file: UseVectors) -> Vectors:
    return with_masked(file.read(), file.masked())
