"""A job in the locked environment, which has the libraries but not sensedrift.

It is run by its path, and borrows single packages from the installation that started the run.
Putting that installation on `sys.path` would let its other libraries in too.
"""

import json
import os
import platform
import sys
from collections.abc import Iterator
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import Distribution, DistributionFinder, MetadataPathFinder
from pathlib import Path
from typing import TypedDict

LOAN = "SENSEDRIFT_LOAN"


class Loan(TypedDict):
    modules: dict[str, list[str]]  # the folders that hold each
    metadata: dict[str, str]  # the same for distributions
    lock: str  # its digest
    pins: dict[str, str]


class Lender(DistributionFinder):
    def __init__(self, loan: Loan) -> None:
        self._loan = loan

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        folders = self._loan["modules"].get(name)
        return PathFinder.find_spec(name, folders) if folders else None

    def find_distributions(
        self, context: DistributionFinder.Context | None = None
    ) -> Iterator[Distribution]:
        for name, folder in self._loan["metadata"].items():
            if not context or context.name in (None, name):
                narrowed = DistributionFinder.Context(name=name, path=[folder])
                yield from MetadataPathFinder.find_distributions(narrowed)


def differences(pins: dict[str, str]) -> Iterator[str]:
    for name, pin in pins.items():
        try:
            installed = platform.python_version() if name == "python" else metadata.version(name)
        except metadata.PackageNotFoundError:
            installed = "missing"
        if pin not in (installed, installed.partition("+")[0]):
            yield f"{name} is {installed}, not {pin}"


def main(arguments: list[str]) -> None:
    """Run a job, given the arguments that Python would get: `-m`, the client, and the job's own."""
    loan: Loan = json.loads(os.environ[LOAN])
    if wrong := list(differences(loan["pins"])):  # The cache's keys name the lock.
        raise RuntimeError(
            f"the conda environment has left its lock ({'; '.join(wrong[:2])}). "
            f"Delete {sys.prefix}, and it is made again"
        )
    sys.meta_path.insert(0, Lender(loan))
    from sensedrift.engine import client
    from sensedrift.store import conda_lock, versions

    versions.adopt(conda_lock.Lock(Path(), loan["lock"], loan["pins"]))
    os.environ.pop(client.SERVER, None)  # The command's forks have the installation's libraries.
    client.main(arguments[arguments.index(client.__name__) + 1 :])


if __name__ == "__main__":
    main(sys.argv[1:])
