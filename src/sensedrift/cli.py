"""The `sensedrift` command. Imports wait until they are needed, so that --help is quick."""

from collections.abc import Iterator
from contextlib import chdir, contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import typer

from sensedrift.errors import InputError
from sensedrift.workflow.layout import PIPELINE, RESULTS

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

Directory = Annotated[Path, typer.Option("--directory", "-d", help="The folder with results/.")]


@app.callback()
def main() -> None:
    """Find which words changed their meaning, when and how."""


@app.command(context_settings={"ignore_unknown_options": True})
def run(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CONFIG] [SNAKEMAKE OPTIONS]",
            help="A config file, by default config.yaml, or a run.json to repeat. Then any option "
            "of Snakemake's, such as --dry-run or --profile slurm.",
            show_default=False,
        ),
    ] = None,
    directory: Directory = Path(),
    cores: Annotated[str, typer.Option("--cores", "-c", help="How many cores to use.")] = "all",
) -> None:
    """Go from dated text to a ranking and a report. Only what is out of date is computed."""
    from sensedrift.workflow.launch import launch
    from sensedrift.workflow.ownership import lock
    from sensedrift.workflow.repeating import plan_from

    with _one_line_errors():
        config, options = _split(arguments or [], directory)
        with lock(directory):  # Snakemake then takes it for itself.
            plan = plan_from(config, directory)
        for warning in plan.warnings:
            say(f"Warning: {warning}")
        stages = launch(plan.freeze(directory), directory, cores, options)
    report = directory / RESULTS / "report" / "index.html"
    if "record" in stages or not (stages or options):
        say(f"{'Done' if stages else 'Nothing to be done'}. The report is {report}")


@app.command()
def clean(
    directory: Directory = Path(),
    dry_run: Annotated[bool, typer.Option("--dry-run", "-n", help="Only say how much.")] = False,
) -> None:
    """Drop the cache entries that the present results do not use."""
    from sensedrift.workflow.cleaning import bytes_in, unused_entries
    from sensedrift.workflow.ownership import lock
    from sensedrift.workflow.receipts import remove

    with _one_line_errors():
        if not (directory / RESULTS).is_dir():
            raise InputError(f"there is no {directory / RESULTS}. Name a run's --directory.")
        with lock(directory), chdir(directory):
            entries = unused_entries()
            size = sum(map(bytes_in, entries)) / 1e6
            for entry in [] if dry_run else entries:
                remove(entry)
    say(f"{'Would drop' if dry_run else 'Dropped'} {len(entries):,} cache entries, {size:,.1f} MB.")


def say(text: str) -> None:
    typer.echo(text, err=True)


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        say(f"Error: {error}")
        raise typer.Exit(1) from None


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
