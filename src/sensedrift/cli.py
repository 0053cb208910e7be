"""The `sensedrift` command. Imports wait until they are needed, so that --help is quick."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from sensedrift.errors import InputError
from sensedrift.workflow.launch import launch, say
from sensedrift.workflow.layout import PIPELINE, RESULTS

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def main() -> None:
    """Find which words changed their meaning, when and how."""


@app.command(context_settings={"ignore_unknown_options": True})
def run(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CONFIG] [SNAKEMAKE OPTIONS]",
            help="The config file, by default config.yaml; and any option of Snakemake's.",
            show_default=False,
        ),
    ] = None,
    directory: Annotated[
        Path, typer.Option("--directory", "-d", help="The folder that gets results/.")
    ] = Path(),
    cores: Annotated[str, typer.Option("--cores", "-c", help="How many cores to use.")] = "all",
) -> None:
    """Go from dated text to a ranking and a report. Only what is out of date is computed."""
    from sensedrift.config.loading import load_config
    from sensedrift.workflow.planning import make_plan

    try:
        config, options = _split(arguments or [], directory)
        plan = make_plan(load_config(config), directory)
        for warning in plan.warnings:
            say(f"Warning: {warning}")
        stages = launch(plan.freeze(directory), directory, cores, options)
    except (InputError, OSError) as error:
        say(f"Error: {error}")
        raise typer.Exit(1) from None
    report = directory / RESULTS / "report" / "index.html"
    if "record" in stages or not (stages or options):
        say(f"{'Done' if stages else 'Nothing to be done'}. The report is {report}")


def _split(arguments: list[str], directory: Path) -> tuple[Path, list[str]]:
    """The config file, and the arguments that are Snakemake's."""
    if any(argument.startswith(("--config", "-C")) for argument in arguments):
        raise InputError("put all settings into one config file, and name it first.")
    if arguments and not arguments[0].startswith("-"):
        return Path(arguments[0]), arguments[1:]
    for index, (before, argument) in enumerate(pairwise(arguments), 1):
        if argument.endswith((".yaml", ".yml", ".json")) and not before.endswith("profile"):
            return Path(argument), arguments[:index] + arguments[index + 1 :]
    for folder in (Path(), directory):
        if (folder / "config.yaml").exists():
            return folder / "config.yaml", arguments
    say("There is no config.yaml here, so this is the demo on the State of the Union addresses.")
    return PIPELINE / "config.yaml", arguments
