"""What a run would compute, and why."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

from sensedrift.engine import job_records, mending
from sensedrift.store.cache import Cache
from sensedrift.store.files import recall_json
from sensedrift.store.manifests import Work
from sensedrift.study.stages import Task

PREVIEW = "preview.txt"
_PART = re.compile(r'( \d+|, from [^"]*)(?="|$)')  # in the title of a shard, or of some files
_PLACES = ("checksum", "file", "files", "folder", "megabytes", "path", "paths", "seal")


@dataclass(eq=False)
class Pending:
    """A job in Snakemake's graph."""

    task: Task
    inputs: tuple[Path, ...]
    output: Path
    forced: bool
    needed: bool  # in Snakemake's view, which does not see damage


class Foreseen(NamedTuple):
    job: Pending
    cached: bool
    why: str


def foresee(jobs: list[Pending], root: Path, cache: Cache) -> Iterator[Foreseen]:
    """Each job that would run, in an order in which they could."""
    work, known, makers = Work(root), mending.is_known(root), {job.output: job for job in jobs}
    before = {job.output: [path for path in job.inputs if path in makers] for job in jobs}
    olds = {out: recall_json(root / made.settings) for out, made in work.manifests.items() if made}
    namesakes = {old.get("title"): old for old in olds.values()}
    digests: dict[Path, str | None] = {}  # of the jobs that would run, where the cache tells
    for output in TopologicalSorter(dict(sorted(before.items()))).static_order():
        job = makers[output]
        earlier = [makers[path].task.title for path in job.inputs if path in digests]
        if not (job.needed or earlier) and known and work.is_sound(job.output):
            continue
        old = olds.get(job.output) or namesakes.get(job.task.title)
        if job.forced:
            why = "forced"
        elif not old:
            why = "not run before"
        elif changes := list(_changes(old, job.task)):
            why = "; ".join(changes)
        elif earlier:
            why = "follows " + _first_few([f'"{title}"' for title in earlier], 1)
        elif old != job.task.content:
            why = "the config changed" if "plan" in old["given"] else "its files have moved"
        else:
            why = "its output is missing, damaged or out of date"
        inputs = [digests[p] if p in digests else work.digest(p) for p in dict.fromkeys(job.inputs)]
        foreseen = all(inputs) and not job.forced
        record = job_records.recall(cache, job.task, map(str, inputs)) if foreseen else {}
        digests[job.output] = record.get("digest")
        yield Foreseen(job, bool(record.get("entries")), why)


def reasons(jobs: list[Foreseen]) -> Iterator[str]:
    """A line for each job, or for all shards that have the same reason."""
    alike: dict[tuple[bool, str, str], list[Foreseen]] = defaultdict(list)
    for step in jobs:
        why = _PART.sub("", step.why) if step.why.startswith("follows") else step.why
        alike[step.cached, _PART.sub("", step.job.task.title), why].append(step)
    for (cached, title, why), (first, *more) in alike.items():
        alone = f"{first.job.task.title}: {first.why}"
        text = f"{title} ({1 + len(more)} steps): {why}" if more else alone
        yield f"{'From cache' if cached else 'Compute':10}  {text}"
    caveat = "Of a job's targets, only those that the cache lacks are computed."
    yield caveat if jobs else "Nothing to be done."


def _changes(old: dict[str, Any], task: Task) -> Iterator[str]:
    new = task.content
    if old["code"] != new["code"]:
        yield "its code or a library changed"
    files = [set(_files(frozen["given"])) for frozen in (old, new)]
    if edited := sorted({name for name, _ in files[0] ^ files[1]}):
        yield f"changed on disk: {_first_few(edited)}"
    if "plan" in new["given"]:
        return
    for key in task.given.by_word():  # They are told as lists of words are.
        old, new = (
            side | {"given": side["given"] | {key: _by_name(side["given"].get(key))}}
            for side in (old, new)
        )
    for key, was, now in _differences(old["given"], new["given"]):
        if (last := key.rpartition(".")[2]) not in _PLACES and _placeless(was) != _placeless(now):
            yield f"{last}: {_change(was, now)}"


def _by_name(items: object) -> list[dict[str, Any]]:
    pairs = items.items() if isinstance(items, dict) else ()
    return [{"name": name, "item": item} for name, item in pairs]


def _files(value: Any) -> Iterator[tuple[str, str]]:
    """The names and checksums of the user's files among some settings."""
    if isinstance(value, dict) and value.keys() == {"path", "checksum"}:
        yield Path(value["path"]).name, value["checksum"]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _files(item)


def _placeless(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _placeless(item) for key, item in value.items() if key not in _PLACES}
    return list(map(_placeless, value)) if isinstance(value, list) else value


def _differences(old: dict[str, Any], new: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    for key in {**old, **new}:
        was, now = old.get(key), new.get(key)
        if key not in _PLACES and isinstance(was, dict) and isinstance(now, dict):
            yield from ((f"{key}.{inner}", a, b) for inner, a, b in _differences(was, now))
        elif was != now:
            yield key, was, now


def _change(was: Any, now: Any) -> str:
    """Describe a change: of lists of words and golds by name, and of all else by value."""
    lists = isinstance(was, list) and isinstance(now, list)
    if lists and all(isinstance(item, str) for item in was + now) and set(was) != set(now):
        was, now = ([{"name": item} for item in side] for side in (was, now))
    if not (lists and all(isinstance(item, dict) for item in was + now)):
        return " → ".join(f"{json.dumps(value, ensure_ascii=False):.60}" for value in (was, now))
    old, new = ({item.get("name"): item for item in side} for side in (was, now))
    groups = {
        "added": [name for name in new if name not in old],
        "removed": [name for name in old if name not in new],
        "changed": [name for name in new if old.get(name, new[name]) != new[name]],
    }
    told = [f"{how} {_first_few(names)}" for how, names in groups.items() if names]
    return ", ".join(told) or "changed"


def _first_few(names: list[str], most: int = 3) -> str:
    distinct = list(dict.fromkeys(map(str, names)))
    more = f" and {len(distinct) - most} more" if distinct[most:] else ""
    return ", ".join(distinct[:most]) + more
