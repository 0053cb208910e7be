"""`run.json`, which people publish. Its paths are relative, and name no account."""

import os
import re
from pathlib import Path
from typing import Any

from sensedrift.config.loading import ACCOUNT, first_found
from sensedrift.layout import LAST_RUN, PIPELINE, RESULTS
from sensedrift.store.files import recall_json
from sensedrift.store.upgrades import recorded_folder

SHIPPED = "sensedrift:"
MODELS = PIPELINE / "resources" / "adapters"


def public_path(path: Path, directory: Path) -> str:
    """Write a path as seen from the run's folder."""
    path, directory, home = path.absolute(), directory.resolve(), Path.home().resolve()
    if path.is_relative_to(PIPELINE / "resources"):
        return SHIPPED + path.relative_to(PIPELINE).as_posix()
    if path.is_relative_to(directory):
        return path.relative_to(directory).as_posix()
    if path.is_relative_to(home) and not directory.is_relative_to(home):
        return Path("~", path.relative_to(home)).as_posix()
    steps = Path(os.path.relpath(path, directory)).parts
    return "/".join(ACCOUNT if step == home.name else step for step in steps)


def public(value: Any, directory: Path) -> Any:
    """Rid settings of absolute paths, and of the password or token of an address."""
    if isinstance(value, dict):
        return {
            key: re.sub(r"(?<=//)[^/]*@|\?.*", "", item)
            if key == "url" and isinstance(item, str)
            else public(item, directory)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [public(item, directory) for item in value]
    return public_path(value, directory) if isinstance(value, Path) else value


def maker(record: dict[str, Any]) -> str:
    """The release that made a record, with its commit where that is known."""
    release, commit = record["versions"]["sensedrift"], record.get("code", {}).get("commit")
    return f"sensedrift {release} (commit {commit:.10})" if commit else f"sensedrift {release}"


def retrained(record: dict[str, Any], checksums: dict[str, str]) -> list[str]:
    """Name the shipped models among a run's files that are no longer those of the record."""
    was = {
        Path(path).name: checksum
        for path, checksum in record.get("checksums", {}).items()
        if Path(path.removeprefix(SHIPPED)).parent.parts[-2:] == MODELS.parts[-2:]
    }
    now = {Path(path): checksum for path, checksum in checksums.items()}
    return [p.stem for p in now if p.parent == MODELS and was.get(p.name, now[p]) != now[p]]


class Places:
    """Where the files that a record names are now."""

    def __init__(self, file: Path, record: dict[str, Any]) -> None:
        """Look in the run's folder, where it was before, and beside a copy of the record."""
        results = file.absolute().parent
        last_run = recall_json(results / LAST_RUN.relative_to(RESULTS))
        self._origin = Path(recorded_folder(record) or last_run.get("directory") or results.parent)
        self._folders = [results.parent, self._origin, results]

    def __call__(self, recorded: Path | str) -> Path:
        if (text := str(recorded)).startswith(SHIPPED):
            return PIPELINE / text.removeprefix(SHIPPED)
        path = Path(text)
        inside = path.is_relative_to(self._origin)
        return first_found(path.relative_to(self._origin) if inside else path, self._folders)
