"""From a command's arguments to a plan, and from that to Snakemake."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml

from sensedrift.config.loading import load_config, merged, read_override
from sensedrift.config.schema import Config
from sensedrift.engine import seal
from sensedrift.engine.flags import only_looks, uses_conda
from sensedrift.layout import COMPARISON, DEMO, RECORD, REPORT, WORK
from sensedrift.store.files import recall_json, sha256, write_json
from sensedrift.store.publishing import Publisher
from sensedrift.study import results_folder
from sensedrift.study.lock import is_read_only, lock
from sensedrift.study.planning.from_record import plan_from
from sensedrift.study.planning.making import make_plan
from sensedrift.study.planning.plan import Plan
from sensedrift.study.planning.run_record import public
from sensedrift.terminal import answer, say

_SUMMARY = WORK / "summary.json"


class Request(NamedTuple):
    configs: list[Path]
    overrides: dict[str, Any]
    flags: list[str]  # Snakemake's


def split_arguments(arguments: list[str]) -> Request:
    request, rest = Request([], {}, []), list(arguments)
    if rest and not rest[0].startswith("-"):
        request.configs.append(Path(rest.pop(0)))
    while rest:
        flag, _, attached = (argument := rest.pop(0)).partition("=")
        if flag in ("--config", "-C", "--configfile", "--configfiles"):
            values = [attached] if attached else list(takewhile(lambda a: a[:1] != "-", rest))
            rest = rest if attached else rest[len(values) :]
            if flag.startswith("--configfile"):
                request.configs.extend(map(Path, values))
            else:
                request.overrides.update(merged(request.overrides, *map(read_override, values)))
        elif argument.endswith((".yaml", ".yml", ".json")) and not _is_value(argument, request):
            request.configs.append(Path(argument))
        else:
            request.flags.append(argument)
    return request


def _is_value(argument: str, request: Request) -> bool:
    """Whether an argument is a flag's value, or a file that Snakemake is to make."""
    follows = bool(request.flags) and request.flags[-1].endswith("profile")
    return follows or argument.startswith(("-", "results/")[: 1 + bool(request.configs)])


def planned(request: Request, directory: Path) -> Plan:
    """Make a request's plan. Call it with the lock held, unless the request only looks."""
    results_folder.refuse_foreign(directory)
    configs = request.configs or results_folder.usual_configs(directory, Path(), request.overrides)
    if configs == [DEMO] and not request.configs:
        say("No config of yours is here, so this is the demo on the State of the Union addresses.")
    remember, conda = not only_looks(request.flags), uses_conda(request.flags)
    plan = plan_from(configs, directory, request.overrides, remember=remember, conda=conda)
    return _with_warnings(plan)


@contextmanager
def planned_for_check(configs: list[Path], directory: Path) -> Iterator[tuple[Plan, Path]]:
    """The plan, and the folder to work in. For a read-only study, that is a temporary one."""
    if is_read_only(directory):
        plan = planned(Request(configs, {}, ["--dry-run"]), directory)
        with TemporaryDirectory() as name:
            yield plan.model_copy(update={"cache": None}), Path(name)
    else:
        with lock(directory):
            yield planned(Request(configs, {}, []), directory), directory


def run_request(request: Request, directory: Path, cores: str) -> None:
    with nullcontext() if only_looks(request.flags) else lock(directory):
        plan = planned(request, directory)
        idle = not request.flags and seal.holds(plan, directory)
    _run(plan, directory, cores, request.flags, idle=idle)


def run_comparison(settings: dict[str, Any], directory: Path, cores: str) -> None:
    with lock(directory):
        plan = planned_comparison(settings, directory)
        idle = seal.holds(plan, directory)
    _run(plan, directory, cores, [], idle=idle)


def run_config(config: Config, directory: Path, cores: str) -> Plan:
    """Run one of several studies, without showing its results."""
    from sensedrift.engine.launch import launch

    with lock(directory):
        results_folder.refuse_foreign(directory)
        plan = _with_warnings(make_plan(config, directory))
        idle = seal.holds(plan, directory)
    if not idle:
        launch(plan, directory, cores, [])
    return plan


def planned_comparison(settings: dict[str, Any], directory: Path) -> Plan:
    """Plan a comparison. Its config is stored once it is sound, and a former study safe."""
    plan = _with_warnings(make_plan(load_config([], settings), directory))
    results_folder.begin(plan, publisher := Publisher(directory, say))
    with TemporaryDirectory() as folder:
        text = yaml.safe_dump(public(settings, directory), sort_keys=False, allow_unicode=True)
        (file := Path(folder, COMPARISON.name)).write_text(text, "utf-8")
        publisher.publish(COMPARISON, Path(folder), {str(COMPARISON): sha256(file)})
    say(f"The settings are in {directory / COMPARISON}. For others, edit and run a copy of it.")
    return plan


def _with_warnings(plan: Plan) -> Plan:
    for warning in plan.warnings:
        say(f"Warning: {warning}".replace("\n", " "))
    return plan


def _run(plan: Plan, directory: Path, cores: str, flags: list[str], *, idle: bool) -> None:
    """Run the plan unless `idle`, and show the outcome. Snakemake takes the lock for itself."""
    stages = set[str]()
    if not idle:
        from sensedrift.engine.launch import launch

        stages = launch(plan, directory, cores, flags)
    if "record" in stages or not flags:
        answer(_summary(directory))
        say(f"{'Done' if stages else 'Nothing to be done'}. The report is {directory / REPORT}")


def _summary(directory: Path) -> str:
    """Give the top words. They are cached, as loading pandas would double an idle run's time."""
    memo, record = recall_json(directory / _SUMMARY), sha256(directory / RECORD)
    if memo.get("record") != record:
        from sensedrift.cli.showing import top_words
        from sensedrift.study.run import load

        memo = {"record": record, "text": "\n".join(top_words(load(directory)))}
        with suppress(OSError):
            write_json(memo, directory / _SUMMARY)
    return str(memo["text"])
