"""The locked conda environment, as its file describes it."""

import os
import re
from pathlib import Path
from typing import NamedTuple

import yaml

from sensedrift.errors import InputError
from sensedrift.layout import PIPELINE
from sensedrift.naming import digest

SHIPPED = PIPELINE / "envs" / "sensedrift.lock.yaml"
VARIABLE = "SENSEDRIFT_CONDA_LOCK"  # names another
_CONDA_PIN = r"(?:[\w-]+::)?([\w.-]+)=([\w.!+]+)(?:=[\w.]+)?"
_PIP_PIN = r"([\w.-]+)==([\w.!+]+)"
_FROM_CONDA = {"python": "python", "pytorch": "torch"}


class Lock(NamedTuple):
    file: Path
    digest: str  # of its packages, without comments
    pins: dict[str, str]  # the versions of Python and its libraries
    cpu_only: bool = False

    @property
    def identity(self) -> dict[str, str]:
        """The lock's entry among the versions in `run.json`."""
        return {"conda-lock": self.digest}

    def version_of(self, name: str) -> str | None:
        """Give a library's pin. Snakemake has none, because it has started before the job."""
        return None if name.startswith("snakemake") else self.pins.get(canonical(name))


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def chosen_lock() -> Lock:
    file = Path(os.environ.get(VARIABLE) or SHIPPED)
    if not (file.is_absolute() and file.is_file() and file.suffix in (".yaml", ".yml")):
        raise InputError(f"{VARIABLE} is {file}. Give the absolute path of a .yaml file.")
    return read_lock(file)


def read_lock(file: Path) -> Lock:
    try:
        *conda, last = yaml.safe_load(file.read_bytes())["dependencies"]
        packages = dict(_pin(line, _CONDA_PIN, file) for line in conda)
        pins = dict(_pin(line, _PIP_PIN, file) for line in last["pip"])
        pins |= {name: packages[package] for package, name in _FROM_CONDA.items()}
    except (yaml.YAMLError, KeyError, TypeError, ValueError):
        raise InputError(
            f"{file} is no lock: it must list python, pytorch and, last, pip's libraries. "
            "Write it with envs/lock.py."
        ) from None
    return Lock(file, digest(conda, last), pins, cpu_only="pytorch-cpu" in packages)


def _pin(line: str, pattern: str, file: Path) -> tuple[str, str]:
    if not (match := re.fullmatch(pattern, line)):
        raise InputError(f'{file}: "{line}" is not locked. Give it one exact version.')
    return canonical(match[1]), match[2]
