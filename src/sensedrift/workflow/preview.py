"""What a run would compute, and why."""

import json
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

from sensedrift.storage import read_json, recall_json
from sensedrift.workflow import receipts


class Pending(NamedTuple):
    """A job that Snakemake would run."""

    settings: Path
    inputs: tuple[Path, ...]
    outputs: tuple[Path, ...]
    forced: bool


def preview(jobs: list[Pending]) -> Iterator[str]:
    """A line for each job, in an order in which they could run."""
    makers = {output: job for job in jobs for output in job.outputs}
    before = {job: [makers[path] for path in job.inputs if path in makers] for job in jobs}
    frozen = {job: read_json(job.settings) for job in jobs}
    past = {receipt.output: recall_json(receipt.settings) for receipt in receipts.all_receipts()}
    namesakes = {old.get("title"): old for old in past.values()}
    keys: dict[Pending, str] = {}
    for job in TopologicalSorter(dict(sorted(before.items()))).static_order():
        input_keys = (keys[makers[p]] if p in makers else receipts.key_of(p) for p in job.inputs)
        keys[job], new = receipts.job_key(job.settings, input_keys), frozen[job]
        old = past.get(job.outputs[0]) or namesakes.get(new["title"])
        if job.forced:
            why = "forced"
        elif not old:
            why = "not run before"
        elif changes := list(_changes(old, new)):
            why = "; ".join(changes)
        elif before[job]:
            why = "follows " + _some(
                [f'"{frozen[earlier]["title"]}"' for earlier in before[job]], 1
            )
        elif all(output.exists() for output in job.outputs):
            why = "its input changed, or it was interrupted"
        else:
            why = "its output is missing or damaged"
        cached = not job.forced and receipts.is_cached(keys[job])
        yield f"{'From cache' if cached else 'Compute':10}  {new['title']}: {why}"
    yield "Of a job's targets, only those that the cache lacks are computed."


def _changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    if old["code"] != new["code"]:
        yield "its code or a library changed"
    files = [frozen["options"].get("checksums", {}) for frozen in (old, new)]
    if edited := sorted({path for path, _ in files[0].items() ^ files[1].items()}):
        yield f"changed on disk: {_some([Path(path).name for path in edited])}"
    for part in ("settings", "options"):
        for key, was, now in _differences(old[part], new[part]):
            if key == "plan":
                yield "the config or an input changed"
            elif key not in ("checksums", "files", "file"):
                yield f"{key}: {_change(was, now)}"


def _differences(old: dict[str, Any], new: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    for key in {**old, **new}:
        was, now = old.get(key), new.get(key)
        if key != "checksums" and isinstance(was, dict) and isinstance(now, dict):
            yield from ((f"{key}.{inner}", a, b) for inner, a, b in _differences(was, now))
        elif was != now:
            yield key, was, now


def _change(was: Any, now: Any) -> str:
    """Lists of words and golds are told by name, and all else by value."""
    lists = isinstance(was, list) and isinstance(now, list)
    if not (lists and all(isinstance(item, dict) for item in was + now)):
        return " → ".join(f"{json.dumps(value, ensure_ascii=False):.60}" for value in (was, now))
    old, new = ({item.get("name", item.get("host")): item for item in side} for side in (was, now))
    groups = {
        "added": [name for name in new if name not in old],
        "removed": [name for name in old if name not in new],
        "changed": [name for name in new if old.get(name, new[name]) != new[name]],
    }
    return ", ".join(f"{how} {_some(names)}" for how, names in groups.items() if names) or "changed"


def _some(names: list[str], most: int = 3) -> str:
    distinct = list(dict.fromkeys(map(str, names)))
    return ", ".join(distinct[:most]) + (
        f" and {len(distinct) - most} more" if distinct[most:] else ""
    )
