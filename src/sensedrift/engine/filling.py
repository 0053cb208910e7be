"""Bring a job's folder up to date in place, so that a word which has not changed costs nothing."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sensedrift.store import manifests
from sensedrift.store.cache import link, point_at
from sensedrift.store.files import sha256, write_json
from sensedrift.store.manifests import MANIFEST, Manifest, Stamp
from sensedrift.store.store import Store
from sensedrift.study.stages import Task


def fill_folder(task: Task, store: Store, named: dict[str, list[Path]], out: Path) -> Manifest:
    """Perform the task on the folders that are `named`, and give the manifest of what it made."""
    inputs = {name: list(map(manifests.opened, paths)) for name, paths in named.items()}
    if not (former := manifests.read(out)):
        write_json({}, out / MANIFEST)  # If the job dies, its folder is known for what it is.
    elif not store.forced:
        store.memo = former.recall(out)
    kept = {name: file for files in store.memo.values() for name, file in files.items()}
    _empty(out, kept)

    made = task.perform(store, inputs, out).files
    for name in (name for name, file in kept.items() if file is not made.get(name)):
        if name not in made or made[name].path != out / name:
            (out / name).unlink()
    for name, file in made.items():
        if file is not kept.get(name) and file.path != out / name:
            is_large = store.cache.is_shared and not file.known_name
            source = file.verified if file.known_name else file.path
            (point_at if is_large else link)(source, out / name)

    stamps = {}
    for name, status in sorted(manifests.stamps_in(out).items()):
        if former and name in kept and kept[name] is made[name]:
            stamps[name] = former.files[name]
        elif name in made:
            file = made[name]
            entry = str(file.path) if file.path.parent.parent == store.cache.folder else None
            stamps[name] = Stamp(file.in_key(), *status, file.known_name, entry)
        else:
            stamps[name] = Stamp(sha256(out / name), *status)
    memo = {
        key: list(files)
        for key, files in store.memo.items()
        if all(file is made.get(name) for name, file in files.items())
    }
    digests = {folder.path: folder.digest for folders in inputs.values() for folder in folders}
    entries = store.folders
    return Manifest(
        settings=task.file, inputs=digests, named=named, files=stamps, entries=entries, memo=memo
    )


def _empty(out: Path, kept: Collection[str]) -> None:
    """Remove all but the manifest and the `kept` files."""
    for folder, _, names in os.walk(out, topdown=False):
        inside = f"{Path(folder).relative_to(out).as_posix()}/".removeprefix("./")
        for name in (name for name in names if inside + name not in kept and name != MANIFEST):
            Path(folder, name).unlink()
        with suppress(OSError):  # It is not empty.
            Path(folder).rmdir()
