"""Plan a run again from its `run.json`."""

from pathlib import Path
from typing import Any

from sensedrift.config.loading import load_config, validated
from sensedrift.storage import recall_json, write_json
from sensedrift.workflow.inputs import Inputs
from sensedrift.workflow.layout import CACHE, RECORD, REPEATED, RESULTS
from sensedrift.workflow.plan import Plan
from sensedrift.workflow.planning import make_plan
from sensedrift.workflow.versions import versions


def plan_from(path: Path, directory: Path = Path(), **overrides: Any) -> Plan:
    """From a config, or a run's record. Whatever differs from that record becomes a warning."""
    if path.name == RECORD.name and not path.exists():  # A repeat died while it wrote the new one.
        path = spare if (spare := path.with_name(REPEATED.name)).exists() else path
    record = recall_json(path) if path.suffix == ".json" else {}
    if "config" not in record:
        return make_plan(load_config(path, overrides), directory)
    write_json(record, directory / REPEATED)
    if (old := record.get("directory")) and path.resolve().parent.name == RESULTS.name:
        record = _moved(record, Path(old), path.resolve().parent.parent)
    for source in filter(None, map(record["config"].get, ("data", "corpus", "reference"))):
        if source["dataset"] and not Path(source["path"]).exists():
            source["path"] = None  # It is downloaded again.
    plan = make_plan(validated(record["config"] | overrides, path), directory)
    changes = _changed_inputs(record["checksums"], plan.checksums, Inputs(directory / CACHE))
    changes += [
        f"{name} is version {now}, and was {was}"
        for name, now in versions().items()
        if (was := record["versions"].get(name, now)) != now
    ]
    plan.warnings += [f"this is no exact repeat: {change}." for change in changes]
    return plan


def _changed_inputs(was: dict[str, str], now: dict[str, str], inputs: Inputs) -> list[str]:
    """A file that has merely moved is no change. The record holds the targets, not their file."""
    lists = [Path(path) for path in was if path not in now and Path(path).is_file()]
    now = now | dict(zip(map(str, lists), inputs.checksum(lists), strict=True))
    old, new = set(was.values()), set(now.values())
    return [
        *(
            f"the checksum of {path} differs"
            for path in was
            if now.get(path, was[path]) != was[path]
        ),
        *(f"{path} is gone" for path in was if path not in now and was[path] not in new),
        *(f"{path} is new" for path in now if path not in was and now[path] not in old),
    ]


def _moved(value: Any, old: Path, new: Path) -> Any:
    """With the paths that moved along with the run's folder put right."""
    if isinstance(value, dict):
        return {_moved(key, old, new): _moved(item, old, new) for key, item in value.items()}
    if isinstance(value, list):
        return [_moved(item, old, new) for item in value]
    if isinstance(value, str) and Path(value).is_relative_to(old):
        there = new / Path(value).relative_to(old)
        return str(there) if there.exists() else value
    return value
