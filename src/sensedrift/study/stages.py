"""A stage is a script with `settings` and `main`. This turns its annotations into arguments."""

import inspect
import sys
from collections.abc import Mapping
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType, UnionType
from typing import Any, Union, get_args, get_origin

from sensedrift.layout import PIPELINE, SETTINGS
from sensedrift.naming import digest, spoken
from sensedrift.store.code import code_digest
from sensedrift.store.files import read_json
from sensedrift.store.folders import Folder, Out, Output, Shard
from sensedrift.store.store import Job, Task
from sensedrift.study.planning.plan import Plan

_SHARDS = {
    "": "targets",
    "random": "random words",
    "pseudo": "pseudowords",
    "sample": "text sample",
    "labelled": "examples",
    "all": "every occurrence",
}


@cache
def script(stage: str) -> ModuleType:
    """By its path, because a user's workflow may have a `scripts` of its own."""
    name = f"sensedrift_stage_{stage}"
    spec = spec_from_file_location(name, PIPELINE / "scripts" / f"{stage}.py")
    assert spec and spec.loader
    spec.loader.exec_module(sys.modules.setdefault(name, module_from_spec(spec)))
    return sys.modules[name]


def task_for(stage: str, plan: Plan, wildcards: Mapping[str, str]) -> Task:
    own = script(stage)
    title = own.title(plan, **wildcards) if hasattr(own, "title") else own.TITLE
    if "model" in wildcards:
        title += f" for {spoken(plan.model_names[wildcards['model']])}"
    if shard := wildcards.get("shard"):
        kind = shard.rstrip("0123456789")
        number = shard.removeprefix(kind) * (plan.config.compute.shards > 1)
        title += f", {_SHARDS.get(kind, kind)} {number}".rstrip()
    return Task(stage, title, _code(stage), own.settings(plan, **wildcards))


def frozen(task: Task) -> tuple[Path, dict[str, Any]]:
    """Its file, and what goes into that. The name changes with the settings and with the code."""
    content = vars(task) | {"given": task.given.model_dump(mode="json")}
    return SETTINGS / f"{task.stage}-{digest(str(content))}.json", content


def thawed(file: Path) -> Task:
    content = read_json(file)
    given = _parameters(content["stage"])["given"].model_validate(content["given"])
    return Task(**content | {"given": given})


def perform(task: Task, job: Job, out: Path, inputs: Mapping[str, list[Folder]]) -> None:
    kinds = _parameters(task.stage)
    folders = {name: _argument(kinds[name], own) for name, own in inputs.items()}
    output: object = (Out if get_origin(kinds["out"]) else Output)(out)
    script(task.stage).main(job, task.given, output, **folders)
    job.check_files()


def _argument(kind: Any, folders: list[Folder]) -> object:
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Shard:
        return Shard(inner[0], folders)
    if origin in (Union, UnionType):  # an optional one
        return _argument(inner[0], folders) if folders else None
    if origin is list:
        return [_argument(inner[0], [folder]) for folder in folders]
    if issubclass(kind, list):
        return kind(folders)
    (folder,) = folders
    return kind(folder.path, folder.checksums)


def _parameters(stage: str) -> dict[str, Any]:
    parameters = inspect.signature(script(stage).main).parameters
    return {name: parameter.annotation for name, parameter in parameters.items()}


@cache
def _code(stage: str) -> str:
    return code_digest([PIPELINE / "scripts" / f"{stage}.py"])
