"""From an archive and a colleague's copies of its corpora to a config."""

import zipfile
from pathlib import Path
from typing import Any

from sensedrift.errors import InputError
from sensedrift.handover.places import slots
from sensedrift.layout import RECORD
from sensedrift.naming import digest
from sensedrift.planning.run_record import Places
from sensedrift.running.cache import link
from sensedrift.stored.files import recall_json, replacing, sha256


def unpacked(archive: Path, directory: Path) -> Path:
    """The folder with the archive's files. One that was unpacked before stays as it is."""
    folder = archive
    if zipfile.is_zipfile(archive):
        folder = directory / f"archive-{sha256(archive)[:8]}"
        with zipfile.ZipFile(archive) as packed:
            if RECORD.as_posix() in (names := packed.namelist()):
                packed.extractall(folder, [n for n in names if not (folder / n).exists()])
    if "config" not in recall_json(folder / RECORD):
        raise InputError(f"{archive} is no archive that `sensedrift archive` wrote.")
    return folder


def located(folder: Path, copies: list[str]) -> dict[str, Any]:
    """The recorded config, with the paths that the archive does not hold among the `copies`.

    Each is a path, a folder that holds it, or `recorded path=path`.
    """
    record = recall_json(folder / RECORD)
    find, config = Places(folder / RECORD, record), record["config"]
    held = {file.relative_to(folder).as_posix() for file in folder.glob("inputs/*/*")}
    outside = [slot for slot in slots(config) if slot.path not in held]
    found = _matched(list(dict.fromkeys(slot.path for slot in outside)), copies)
    for slot in outside:
        if path := found.get(slot.path):
            is_text = slot.keys[0] in ("data", "corpus") and path.is_file()
            slot.point_at(_called(path, Path(slot.path).name, folder) if is_text else path)
        elif (config[slot.keys[0]] or {}).get("dataset"):
            slot.holder[slot.key] = None  # It is downloaded again.
        elif not find(slot.path).exists():
            raise InputError(f"the archive does not hold {slot.path}. Name your copy of it.")
    config["compute"]["device"] = "auto"
    return dict(config)


def _matched(recorded: list[str], copies: list[str]) -> dict[str, Path]:
    """By the longest end of its path. A lone copy of another name is the first one left."""
    given, found, used = list(map(_named, copies)), {}, set()
    for path in recorded:
        steps = [step for step in Path(path).parts if step not in ("..", "/")]
        for end in (Path(*steps[first:]) for first in range(len(steps))):
            same = [(own, own) for name, own in given if name.parts[-len(end.parts) :] == end.parts]
            inner = [
                (own, place)
                for _, own in given
                for place in (own / end, *[own.parent / end] * (own.name == end.parts[0]))
                if place.exists()
            ]
            if len(fitting := dict(same or inner)) == 1:
                ((own, found[path]),) = fitting.items()
                used.add(own)
                break
    spare, left = (
        [own for _, own in given if own not in used],
        [p for p in recorded if p not in found],
    )
    if len(spare) == 1 and left:
        found[left[0]] = spare.pop()
    if spare or len(set(found.values())) < len(found):
        raise InputError(
            "it is not clear which copy is which. Write each as RECORDED=YOURS. The archive has: "
            f"{', '.join(recorded) or 'no path to name'}."
        )
    return found


def _named(copy: str) -> tuple[Path, Path]:
    name, _, path = copy.partition("=") if not Path(copy).exists() else ("", "", copy)
    if not (place := Path(path or copy).expanduser().resolve()).exists():
        raise InputError(f"{place} does not exist.")
    return Path(name) if name and path else place, place


def _called(file: Path, name: str, folder: Path) -> Path:
    """A document is named after its file, and its name draws the sample."""
    if file.name == name:
        return file
    status = file.stat()
    place = (
        folder.resolve() / "copies" / digest(file, status.st_size, status.st_mtime_ns)[:8] / name
    )
    if not place.exists():
        with replacing(place) as scratch:
            link(file, scratch)
    return place
