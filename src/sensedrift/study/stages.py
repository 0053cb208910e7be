"""A stage is a script with `settings` and `main`. This gives `main` what its signature asks for."""

import inspect
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType, UnionType
from typing import Any, Self, Union, get_args, get_origin

from sensedrift.layout import PIPELINE, SETTINGS
from sensedrift.naming import spoken
from sensedrift.store.code import code_digest
from sensedrift.store.files import read_json
from sensedrift.store.folders import Folder, Output
from sensedrift.store.keys import key_of
from sensedrift.store.settings import Settings
from sensedrift.store.shards import Shard
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import words_in


@dataclass(frozen=True)
class Task:
    """All that a job is told, beside where its folders are."""

    stage: str
    wildcards: dict[str, str]
    title: str
    code: str  # a digest
    given: Settings

    @classmethod
    def of(cls, stage: str, plan: Plan, wildcards: Mapping[str, str]) -> Self:
        module = script(stage)
        title = module.title(plan, **wildcards) if hasattr(module, "title") else module.TITLE
        if "model" in wildcards:
            title += f" for {spoken(plan.model_names[wildcards['model']])}"
        if "shard" in wildcards:
            content, number = Shard.named(wildcards["shard"])
            words = content.name.lower().replace("_", " ")
            title += f", {words} {number * (plan.config.compute.shards > 1)}".rstrip()
        code = code_digest([Path(str(module.__file__))])
        return cls(stage, dict(wildcards), title, code, module.settings(plan, **wildcards))

    @classmethod
    def read(cls, file: Path) -> Self:
        content = read_json(file)
        given = _parameters(content["stage"])["given"].model_validate(content["given"])
        return cls(**content | {"given": given})

    @cached_property
    def content(self) -> dict[str, Any]:
        """What its file holds."""
        values = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return values | {"given": self.given.model_dump(mode="json")}

    @cached_property
    def file(self) -> Path:
        """The name changes with the settings and with the code."""
        return SETTINGS / f"{self.stage}-{key_of(self.content)}.json"

    def perform(
        self, store: Store, inputs: Mapping[str, list[Folder]], out: Path | None = None
    ) -> Folder:
        """Give what it made through the cache. Only some stages also write into `out`.

        The inputs that `main` does not name are the parts of its `words`.
        """
        types = _parameters(self.stage)
        values = {"store": store, "given": self.given, "out": out and Output(out)}
        values |= {name: _argument(types[name], inputs[name]) for name in inputs if name in types}
        values["words"] = words_in(**{name: inputs[name] for name in inputs if name not in types})
        made = script(self.stage).main(**{name: values[name] for name in types})
        store.check_files(self.given)
        return made if isinstance(made, Folder) else Folder(out or Path(), made or {})


@cache
def script(stage: str) -> ModuleType:
    """Load it by its path, because a user's workflow may have a `scripts` of its own."""
    name = f"sensedrift_stage_{stage}"
    spec = spec_from_file_location(name, PIPELINE / "scripts" / f"{stage}.py")
    assert spec and spec.loader
    spec.loader.exec_module(sys.modules.setdefault(name, module_from_spec(spec)))
    return sys.modules[name]


def _argument(annotation: Any, folders: list[Folder]) -> object:
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):  # an optional one
        return _argument(inner[0], folders) if folders else None
    if origin is list:
        return [_argument(inner[0], [folder]) for folder in folders]
    if issubclass(annotation, list):
        return annotation(folders)
    (folder,) = folders
    return annotation(folder.path, folder.files)


def _parameters(stage: str) -> dict[str, Any]:
    parameters = inspect.signature(script(stage).main).parameters
    return {name: parameter.annotation for name, parameter in parameters.items()}
