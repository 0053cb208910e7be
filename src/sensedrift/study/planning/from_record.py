"""Plan a run from its configs, or again from its `run.json`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sensedrift.config.loading import checked, load_config, merged, read_config
from sensedrift.config.schema import Config
from sensedrift.layout import CACHE, DEMO, FORMER, RECORD, REPEATED
from sensedrift.store.conda_lock import chosen_lock
from sensedrift.store.files import recall_json, write_json
from sensedrift.store.versions import versions
from sensedrift.study.planning.inputs import Inputs
from sensedrift.study.planning.making import make_plan
from sensedrift.study.planning.plan import Plan
from sensedrift.study.planning.run_record import Places, maker, public, public_path, retrained


def plan_from(
    files: list[Path],
    directory: Path = Path(),
    overrides: dict[str, Any] | None = None,
    *,
    remember: bool = True,
    conda: bool = False,
) -> Plan:
    """Plan from configs, or from a run's record and them. What differs from it is a warning."""
    path = files[0] if files else Path()
    if path.name == RECORD.name and not path.exists():  # A run has died since.
        spares = (path.with_name(spare.name) for spare in (FORMER, REPEATED))
        path = next(filter(Path.exists, spares), path)
    record = recall_json(path) if path.suffix == ".json" else {}
    if "config" not in record:
        plan = make_plan(load_config(files, overrides), directory, remember=remember, beside=files)
        plan.demo = path.resolve() == DEMO.resolve()
        return plan
    find = Places(path, record)
    for source in filter(None, map(record["config"].get, ("data", "corpus", "reference"))):
        if source["dataset"] and not find(source["path"]).exists():
            source["path"] = None  # It is downloaded again.
    given = merged(record["config"], *map(read_config, files[1:]), overrides or {})
    config = checked(Config, given, path, find)
    was = {find(name): checksum for name, checksum in record["checksums"].items()}
    plan = make_plan(config, directory, remember=remember)
    changes = list(_changed_inputs(was, plan, directory))
    changes += [
        f"the shipped model {name} is new. To repeat the run, install {maker(record)}."
        for name in retrained(record, plan.checksums)
    ]
    changes += [
        f"{name} is version {now}, and was {before}."
        for name, now in versions(chosen_lock() if conda else None).items()
        if (before := record["versions"].get(name, now)) != now
    ]
    plan.warnings += [f"this is no exact repeat: {change}" for change in changes]
    start = {
        "config": public(config.model_dump(), directory),
        "checksums": {public_path(file, directory): checksum for file, checksum in was.items()},
        "versions": record["versions"],
    }
    if remember:
        write_json(start, directory / REPEATED)
    return plan


def _changed_inputs(was: dict[Path, str], plan: Plan, directory: Path) -> Iterator[str]:
    """Say which files differ, not counting moves. The record holds targets, not their file."""
    now = {Path(path): checksum for path, checksum in plan.checksums.items()}
    lists = [path for path in was if path not in now and path.is_file()]
    now |= zip(lists, Inputs(directory / CACHE, remember=False).checksum(lists), strict=True)
    old, new = set(was.values()), set(now.values())
    gone = [path for path in was if path not in now and was[path] not in new]
    former_names = {path.name for path in gone}
    for path, checksum in now.items():
        has_moved = checksum not in old and path.name in former_names
        if was.get(path, checksum) != checksum or has_moved:
            yield f"the checksum of {path.name} differs.\nIt is {path}."
        elif checksum not in old:
            yield f"{path.name} is new.\nIt is {path}."
    names = {path.name for path, checksum in now.items() if checksum not in old}
    if lost := [str(path) for path in gone if path.name not in names]:
        yield f"{len(lost)} of its files are gone.\nThey are {', '.join(lost):.500}."
