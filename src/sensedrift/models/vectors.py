"""Use vectors, and a target's table of them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sensedrift.errors import InputError
from sensedrift.store.folders import File, Header

Vectors = NDArray[np.floating]  # A row for each use. A row of NaN is a missing vector.
Flags = NDArray[np.bool_]
Labels = NDArray[np.integer]  # each use's sense

EXCLUDED = "excluded"  # the note of a use that the user took out


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def present(vectors: Vectors) -> Flags:
    """Which uses have a vector. A zero vector has no direction, so it counts as missing."""
    return np.asarray(np.isfinite(vectors).all(axis=1) & vectors.any(axis=1))


def standardize(vectors: Vectors, sample: Vectors) -> Vectors:
    """Each dimension in units of its spread in the sample. A constant dimension becomes 0."""
    sample = sample[present(sample)].astype(np.float64)
    if len(sample) < 2:
        return np.full_like(vectors, np.nan)
    mean, spread = sample.mean(axis=0), sample.std(axis=0)
    constant = spread <= 1e-4 * np.median(spread)
    return (vectors - mean) / np.where(constant, np.inf, spread)


def concatenate(parts: list[Vectors], normalize: str) -> Vectors:
    """Join vectors. Scaling only the `whole` lets the longer part decide. A use needs each part."""
    joined = np.hstack(list(map(unit, parts)) if normalize == "parts" else parts)
    joined[~np.all(list(map(present, parts)), axis=0)] = np.nan
    return unit(joined)


def vectors_table(
    use_ids: list[str], vectors: Vectors, why_missing: str, masked: Vectors | None = None
) -> pa.Table:
    """Tabulate the vectors, and any `masked` ones, which are made with the target hidden."""
    has = present(vectors)
    offsets = np.concatenate([[0], np.cumsum(has * vectors.shape[1])]).astype(np.int32)

    def column(rows: Vectors) -> pa.Array:
        values = rows[has].astype(np.float32).ravel()
        return pa.ListArray.from_arrays(offsets, values, mask=pa.array(~has))

    columns = {
        "use_id": pa.array(use_ids, pa.string()),
        "vector": column(vectors),
        "note": pa.array([None if ok else why_missing for ok in has], pa.string()),
    }
    return pa.table(columns if masked is None else columns | {"masked": column(masked)})


def without(table: pa.Table, excluded: Flags) -> pa.Table:
    """Empty the excluded uses' rows, but for their ids. In a table of vectors, a note says why."""
    kept = table.take(pa.array(np.arange(len(table)), mask=excluded))
    if "note" in table.column_names:
        notes = pa.array(np.where(excluded, EXCLUDED, table["note"].to_pylist()), pa.string())
        kept = kept.set_column(table.column_names.index("note"), "note", notes)
    return kept.set_column(0, "use_id", table["use_id"])


def _matrix(lists: pa.ChunkedArray) -> Vectors:
    column = lists.combine_chunks()
    has, values = column.is_valid().to_numpy(zero_copy_only=False), column.flatten().to_numpy()
    vectors = np.full((len(has), len(values) // max(has.sum(), 1) or 1), np.nan, np.float32)
    vectors[has] = values.reshape(-1, vectors.shape[1])
    return vectors


class VectorsHeader(Header):
    cut: float | None = None  # the model's distance between senses
    one_sense: bool = False  # whether they differ by period alone


class UseVectors(File[VectorsHeader]):
    header_type = VectorsHeader

    def read(self) -> Vectors:
        """Read the vectors, a row for each of the target's uses."""
        return _matrix(self.table(["vector"])["vector"])

    def masked(self) -> Vectors | None:
        table = self.table(["masked"])
        return _matrix(table["masked"]) if table.num_columns else None

    def why_missing(self) -> str:
        """Why some of the uses have no vector, or "" if all have one."""
        return next((note for note in self.column("note") if note not in (None, EXCLUDED)), "")

    def excluded(self) -> Flags:
        return np.array([note == EXCLUDED for note in self.column("note")], bool)


def checked_rows(output: Any, uses: int, model: str) -> Vectors:
    """Check that a model's own code gave a row for each use."""
    vectors = np.asarray(output, np.float32)
    if vectors.ndim != 2 or len(vectors) != uses:
        raise InputError(
            f'the model "{model}" gave an array of shape {vectors.shape} for {uses} uses. '
            "It must give a row for each."
        )
    return vectors


def layers_folder(layers: Iterable[int]) -> str:
    """Name the subfolder for a set of layers. One pass of an encoder has one for each set."""
    return "-".join(map(str, layers))
