"""The files that have a target's senses."""

import numpy as np

from sensedrift.stored.shards import File, Header


class SensesHeader(Header):
    unknown: dict[str, int] = {}  # by clustering, a sense that the model does not know


class Senses(File[SensesHeader]):
    """A column for each clustering. The rows are those of the target's uses."""

    header_type = SensesHeader

    def labels(self, clustering: str) -> np.ndarray:
        """A use without a sense has -1."""
        return np.asarray(self.table([clustering])[clustering].fill_null(-1))

    def unknown(self) -> np.ndarray:
        """Which uses have a sense that the model does not know."""
        found = np.zeros(self.table(["use_id"]).num_rows, bool)
        for clustering, sense in self.header.unknown.items():
            found |= self.labels(clustering) == sense
        return found


class Described(File[Header]):
    """A row for each sense."""
