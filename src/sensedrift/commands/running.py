"""From a command's arguments to a plan, and from that to Snakemake."""

from itertools import pairwise
from pathlib import Path

from sensedrift.api.runs import load
from sensedrift.commands.showing import top_words
from sensedrift.errors import InputError
from sensedrift.storage import recall_json
from sensedrift.terminal import answer, say
from sensedrift.workflow.launch import launch
from sensedrift.workflow.layout import COMPARISON, PIPELINE, RECORD, REPORT
from sensedrift.workflow.ownership import lock
from sensedrift.workflow.plan import Plan
from sensedrift.workflow.repeating import plan_from


def planned(config: Path, directory: Path) -> Plan:
    with lock(directory):  # Snakemake then takes it for itself.
        plan = plan_from(config, directory)
    for warning in plan.warnings:
        say(f"Warning: {warning}")
    return plan


def run_workflow(config: Path, directory: Path, cores: str, options: list[str]) -> None:
    stages = launch(planned(config, directory).freeze(directory), directory, cores, options)
    if "record" in stages or not (stages or options):
        answer("\n".join(top_words(load(directory))))
        say(f"{'Done' if stages else 'Nothing to be done'}. The report is {directory / REPORT}")


def split_arguments(arguments: list[str], directory: Path) -> tuple[Path, list[str]]:
    """The config file, and the arguments that are Snakemake's."""
    if any(argument.startswith(("--config", "-C")) for argument in arguments):
        raise InputError("put all settings into one config file, and name it first.")
    if arguments and not arguments[0].startswith("-"):
        return Path(arguments[0]), arguments[1:]
    for index, (before, argument) in enumerate(pairwise(arguments), 1):
        if argument.endswith((".yaml", ".yml", ".json")) and not before.endswith("profile"):
            return Path(argument), arguments[:index] + arguments[index + 1 :]
    return usual_config(directory), arguments


def usual_config(directory: Path) -> Path:
    for folder in (directory, Path()):
        if (folder / "config.yaml").exists():
            return folder / "config.yaml"
    last = recall_json(directory / RECORD).get("config", {}).get("data", {}).get("format", "sotu")
    if last != "sotu" or (directory / COMPARISON).exists():  # The demo would replace those results.
        known = directory / (COMPARISON if (directory / COMPARISON).exists() else RECORD)
        raise InputError(f"there is no config.yaml here. Name a config, such as {known}.")
    say("There is no config.yaml here, so this is the demo on the State of the Union addresses.")
    return PIPELINE / "config.yaml"
