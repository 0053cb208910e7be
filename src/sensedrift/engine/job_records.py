"""What earlier jobs made of which input, so that a dry run can tell what the cache has."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sensedrift.store.cache import Cache
from sensedrift.store.files import recall_json, write_json
from sensedrift.store.keys import key_of
from sensedrift.store.manifests import Manifest
from sensedrift.store.permissions import open_to_group
from sensedrift.study.stages import Task


def note(cache: Cache, task: Task, manifest: Manifest) -> None:
    if file := _file(cache, task, manifest.inputs.values()):
        entries = ["/".join(entry.split("/")[-2:]) for entry in manifest.all_entries]
        cache.claim(file)
        with open_to_group(cache.folder):
            write_json({"entries": entries, "digest": manifest.digest}, file, indent=None)
        manifest.entries.append(file)


def recall(cache: Cache, task: Task, inputs: Iterable[str]) -> dict[str, Any]:
    """The `entries` and the `digest` of such a job, if the cache still has all that it made."""
    record = recall_json(file) if (file := _file(cache, task, inputs)) else {}
    is_whole = all((cache.folder / entry).exists() for entry in record.get("entries", []))
    return record if is_whole else {}


def _file(cache: Cache, task: Task, inputs: Iterable[str]) -> Path | None:
    try:
        return cache.folder / "jobs" / f"{key_of(task.code, task.given, sorted(inputs))}.json"
    except TypeError:  # The last stages are given the config with its paths, and cache nothing.
        return None
