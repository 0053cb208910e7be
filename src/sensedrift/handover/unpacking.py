"""From an archive and a colleague's copies of its corpora to a config."""

import zipfile
from pathlib import Path
from typing import Any

from sensedrift.errors import InputError
from sensedrift.handover.places import slots
from sensedrift.layout import RECORD
from sensedrift.planning.run_record import Places
from sensedrift.stored.files import recall_json, sha256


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

    Each is a path, the folder that holds it, or `name=path`.
    """
    record = recall_json(folder / RECORD)
    find, config = Places(folder / RECORD, record), record["config"]
    given = dict(map(_named, copies))
    public = [key for key in ("data", "corpus", "reference") if (config[key] or {}).get("dataset")]
    outside = [slot for slot in slots(config) if not slot.path.startswith("inputs/")]
    found = {slot.path: _among(Path(slot.path).name, given) for slot in outside}
    spare = [
        path
        for path in given.values()
        if not any(own and own.is_relative_to(path) for own in found.values())
    ]
    missing = [path for path, own in found.items() if not own]
    if len(spare) == 1 and (len(missing) == 1 or config["data"]["path"] in missing):
        found[config["data"]["path"] if missing[1:] else missing[0]] = spare.pop()
    names = ", ".join(Path(path).name for path in missing)
    if spare:
        hint = f"Write it as NAME={spare[0]}, with one of: {names}." if missing else "Leave it out."
        raise InputError(f"it is not clear what {spare[0]} is a copy of. {hint}")
    for slot in outside:
        if path := found[slot.path]:
            slot.point_at(path)
        elif slot.keys[0] in public:
            slot.holder[slot.key] = None  # It is downloaded again.
        elif not find(slot.path).exists():
            raise InputError(
                f"the archive does not hold {Path(slot.path).name}. Name your copy of it."
            )
    config["compute"]["device"] = "auto"
    return dict(config)


def _named(copy: str) -> tuple[str, Path]:
    name, _, path = copy.partition("=") if not Path(copy).exists() else ("", "", copy)
    if not (place := Path(path or copy).expanduser().resolve()).exists():
        raise InputError(f"{place} does not exist.")
    return name or place.name, place


def _among(name: str, given: dict[str, Path]) -> Path | None:
    return given.get(name) or next((p / name for p in given.values() if (p / name).exists()), None)
