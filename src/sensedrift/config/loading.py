"""Read a config file, and turn whatever is wrong with it into one line."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from sensedrift.config.schema import Config
from sensedrift.config.section import Section
from sensedrift.errors import InputError, first_line, suggestion
from sensedrift.layout import OWN

S = TypeVar("S", bound=Section)

ACCOUNT = "$USER"


class _WordLoader(yaml.SafeLoader):
    """Leaves `no`, `null` and `1e3` as text for the schema to type, and refuses repeated keys."""

    yaml_implicit_resolvers = {
        "": [("tag:yaml.org,2002:null", re.compile("^$"))],
        "<": [("tag:yaml.org,2002:merge", re.compile("^<<$"))],
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in keys[:index]:
                problem = f'"{key.value}" is given twice'
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def load_config(paths: Path | list[Path], overrides: dict[str, Any] | None = None) -> Config:
    """The config in some YAML or JSON files. Later ones, and `overrides`, are merged into it."""
    files = [paths] if isinstance(paths, Path) else paths
    folders = [file.absolute().parent for file in reversed(files)]
    # The paths in results/compare.yaml start from the run's folder, so that a copy of it runs.
    folders += [folder.parent for folder in folders if (folder / OWN.name).is_dir()]
    folders += [Path.cwd()] * bool(overrides or not files)
    given = merged(*map(read_config, files), overrides or {})
    name = " and ".join(map(str, files)) or "the config"
    return checked(Config, given, name, lambda path: first_found(path, folders), typed=True)


def merged(*configs: dict[str, Any]) -> dict[str, Any]:
    """Merge configs as Snakemake does: mappings are merged, and all else is replaced."""
    settings: dict[str, Any] = {}
    for key, value in (item for config in configs for item in config.items()):
        both = isinstance(value, dict) and isinstance(settings.get(key), dict)
        settings[key] = merged(settings[key], value) if both else value
    return settings


def read_override(text: str) -> dict[str, Any]:
    """Parse `key=value`, as after `--config`."""
    key, equals, value = text.partition("=")
    with suppress(yaml.YAMLError, RecursionError):
        if key and equals:
            return {key: yaml.load(value, _WordLoader)}
    raise InputError(f'--config: write key=value or key={{inner: value}}, not "{text:.60}".')


def parsed(text: str | bytes) -> Any:
    return deepcopy(_parsed(text))


@lru_cache(maxsize=8)
def _parsed(text: str | bytes) -> Any:
    """Parse YAML once. An open study reads its config for each answer, and long lists are slow."""
    return yaml.load(text, _WordLoader)


def read_config(path: Path) -> dict[str, Any]:
    try:
        given = parsed(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read the config {path}: {error.strerror}.") from None
    except RecursionError:
        raise InputError(f"{path}: its brackets or indentation go too deep.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        problem = str(error.problem)
        hint = " Check the indentation." * bool(re.search("block|not allowed|\\\\t", problem))
        raise InputError(f"{path}, line {line}: this is not valid YAML: {problem}.{hint}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: {first_line(error)}. Save the config as UTF-8.") from None
    if not isinstance(given, dict):
        raise InputError(f'{path}: a config is a list of "key: value" lines, with at least "data".')
    return given


def checked(
    kind: type[S],
    given: dict[str, Any] | S,
    path: Path | str,
    find: Callable[[Path], Path] | None,
    *,
    typed: bool = False,
) -> S:
    """Validate the keys that a person `typed`, or that a run recorded. `find` locates paths."""
    try:
        return kind.model_validate(given, context=find and {"find": find, "typed": typed})
    except ValidationError as error:
        raise InputError(f"{path}: {_describe(error.errors()[0])}") from None


def first_found(path: Path, folders: list[Path]) -> Path:
    """The path from the first of the folders in which it exists. `~` and `$USER` are filled in."""
    text = os.path.expanduser(path)  # noqa: PTH111 (Path raises)
    path = Path(*(Path.home().name if step == ACCOUNT else step for step in Path(text).parts))
    places = [(folder / path).resolve() for folder in folders]
    return next(filter(Path.exists, places), places[0])


def _describe(problem: Any) -> str:
    steps = [step for step in problem["loc"] if not str(step).startswith("<")]
    if steps[:1] == ["models"]:
        del steps[2:3]  # Pydantic puts the model's kind here.
    where = ".".join(str(step + 1 if isinstance(step, int) else step) for step in steps)
    given = problem["input"]
    match problem["type"]:
        case "value_error":
            what = str(problem["ctx"]["error"])
        case "missing":
            what = "this is required."
        case "union_tag_not_found":
            what = "kind is required, such as transformer, word2vec or ppmi_svd."
        case "union_tag_invalid":
            kind, kinds = problem["ctx"]["tag"], re.findall(r"\w+", problem["ctx"]["expected_tags"])
            what = f'unknown kind "{kind}". {suggestion(kind, kinds)}'
        case "model_type" | "dict_type" | "model_attributes_type":
            what = f'expected "key: value" pairs, not {given!r:.60}.'
        case "tuple_type" if steps[0] == "donors":
            what = f"expected [an unrelated word, a related one], not {given!r:.60}."
        case "tuple_type":
            what = f"expected [first year, last year], not {given!r:.60}."
        case _ if steps[:1] == ["models"] and isinstance(given, list) and given:
            values = ", ".join(map(str, given))
            what = f'give one value. To try each, write "sweep: {{{steps[-1]}: [{values:.60}]}}".'
        case _:
            what = f"{problem['msg']}, not {given!r:.60}."
    return f"{where}: {what}" if where else what
