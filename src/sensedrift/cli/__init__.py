"""The `sensedrift` command. Imports wait until they are needed, so that --help is quick."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from sensedrift.cli.configs import PRESETS, comparison, copy_preset
from sensedrift.errors import InputError, explained, refuse_windows
from sensedrift.layout import RESULTS
from sensedrift.terminal import answer, say

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Directory = Annotated[Path, Option("--directory", "-d", help="The study's folder.")]
Cores = Annotated[str, Option("--cores", "-c", help="How many cores to use.")]
Format = StrEnum("Format", ["xlsx", "csv", "tsv", "wug"])
Picture = StrEnum("Picture", ["pdf", "png", "svg"])


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # The reader of our output has had enough.
        raise
    except (InputError, OSError) as error:
        say(explained(error))
        raise typer.Exit(1) from None


def _version(asked: bool) -> None:
    if asked:
        from sensedrift.store.versions import commit, version_of

        answer(" ".join(filter(None, ["sensedrift", version_of("sensedrift"), commit()])))
        raise typer.Exit


@app.callback()
@_one_line_errors()
def main(
    _: Annotated[
        bool, Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find which words changed their meaning, when and how."""
    refuse_windows()
    # Jobs are forks of this process, and each raises the number to its own threads.
    os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"))
    logger = logging.getLogger("sensedrift")
    logger.handlers, logger.propagate = [logging.StreamHandler()], False
    logger.setLevel(logging.INFO)


@app.command()
@_one_line_errors()
def compare(
    old: Annotated[Path, Argument(metavar="OLD", help="A file or folder of the older text.")],
    new: Annotated[Path, Argument(metavar="NEW", help="The same for the newer text.")],
    more_targets: Annotated[list[str] | None, Argument(hidden=True, metavar="WORD")] = None,
    targets: Annotated[
        list[str] | None,
        Option(
            metavar="WORD...", help="The words to study, or a file of them. Else they are found."
        ),
    ] = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="Such as en, de or no. By default the text's.")
    ] = None,
    uses: Annotated[
        int, Option(metavar="N", help="Of each word in each text. Fewer are quicker.")
    ] = 100,
    encoding: Annotated[str | None, Option(metavar="NAME", help="If it is not UTF-8.")] = None,
    directory: Directory = Path(),
    cores: Cores = "all",
) -> None:
    """Compare two texts or folders, without a config.

    For one folder with years in its files' names, start with `sensedrift init`.
    """
    from sensedrift.cli.running import run_comparison

    if more_targets and not targets:
        raise InputError(
            "give just two paths. Put several files into a folder, and words after --targets."
        )
    config: dict[str, object] = {"language": language} if language else {}
    config["uses_per_period"] = uses
    config |= comparison(old, new, [*(targets or []), *(more_targets or [])], encoding)
    run_comparison(config, directory, cores)


@app.command()
@_one_line_errors()
def init(
    preset: Annotated[str, Option(metavar="NAME", help=f"{', '.join(PRESETS)}.")] = "starter",
    directory: Directory = Path(),
) -> None:
    """Write a commented config.yaml to start from."""
    copy_preset(preset, path := directory / "config.yaml")
    then = "benchmark" if preset.lower() == "benchmark" else "check` and `sensedrift run"
    say(f"Wrote {path}. Edit it, and then call `sensedrift {then}` there.")


@app.command()
@_one_line_errors()
def check(
    config: Annotated[Path | None, Argument(help="By default config.yaml.")] = None,
    directory: Directory = Path(),
    cores: Cores = "all",
) -> None:
    """Check a config, and show what it finds in the text."""
    from sensedrift.cli.checking import chain_for, findings
    from sensedrift.cli.running import planned_for_check

    with planned_for_check([config] if config else [], directory) as (plan, workplace):
        answer("\n".join(findings(chain_for(plan, workplace, cores))))


@app.command(context_settings={"ignore_unknown_options": True})
@_one_line_errors()
def run(
    arguments: Annotated[
        list[str] | None,
        Argument(
            metavar="[CONFIG] [SNAKEMAKE OPTIONS]",
            help="A config file, by default config.yaml, or a run.json to repeat. Then any option "
            "of Snakemake's, such as --dry-run, --verbose or --profile slurm.",
            show_default=False,
        ),
    ] = None,
    directory: Directory = Path(),
    cores: Cores = "all",
) -> None:
    """Go from a config to a ranking and a report.

    Only what is out of date is computed.
    """
    from sensedrift.cli.running import run_request, split_arguments

    run_request(split_arguments(arguments or []), directory, cores)


@app.command("open")
@_one_line_errors()
def open_workbench(
    config: Annotated[Path | None, Argument(help="By default config.yaml.")] = None,
    port: Annotated[
        int,
        Option(metavar="N", min=0, max=65535, show_default=False, help="By default a free one."),
    ] = 0,
    browser: Annotated[bool, Option(help="Whether to open the address that it prints.")] = True,
    directory: Directory = Path(),
    cores: Cores = "all",
) -> None:
    """Read, study and correct any word in your browser."""
    from sensedrift.cli.opening import open_study

    open_study(config, directory, cores, port, browser=browser)


@app.command()
@_one_line_errors()
def benchmark(
    config: Annotated[
        Path | None, Argument(help="By default config.yaml, or else the preset benchmark.")
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="FOLDER", help="Where the sets are. By default by the config.")
    ] = None,
    sets: Annotated[
        list[str] | None, Option("--set", metavar="NAME", help="Only this one. Repeat it for more.")
    ] = None,
    directory: Annotated[Path, Option("--directory", "-d", help="Where benchmark/ goes.")] = Path(),
    cores: Cores = "all",
) -> None:
    """Score models against people's judgments in several sets, in one table."""
    from sensedrift.cli.benchmarking import run_benchmark

    run_benchmark(config, data, sets or [], directory, cores)


@app.command()
@_one_line_errors()
def show(
    word: Annotated[list[str], Argument(metavar="WORD...", help="Targets of the run.")],
    directory: Directory = Path(),
) -> None:
    """Print some words' verdicts, senses and examples."""
    from sensedrift.cli.showing import asked_lines
    from sensedrift.study.run import load

    answer("\n".join(asked_lines(load(directory), word)))


@app.command()
@_one_line_errors()
def export(
    words: Annotated[list[str] | None, Argument(help="By default all targets.")] = None,
    kind: Annotated[
        Format | None,
        Option(
            "--format",
            case_sensitive=False,
            help="wug is for annotation in DURel. By default the output's ending, or xlsx.",
        ),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="By default uses.xlsx or the like, or wug/.")
    ] = None,
    directory: Directory = Path(),
) -> None:
    """Write the uses with their senses and sources."""
    from sensedrift.cli import exporting
    from sensedrift.study.run import load

    name = str(kind or (output.suffix[1:].lower() if output else "xlsx"))
    if name not in list(Format):
        raise InputError(f"give a --format for {output}: {', '.join(Format)}.")
    output = output or directory / ("wug" if name == "wug" else f"uses.{name}")
    say(f"Wrote {exporting.export(load(directory), words or [], name, output):,} uses to {output}")


@app.command()
@_one_line_errors()
def batch(
    word: Annotated[str, Argument(metavar="WORD", help="A target whose senses you have named.")],
    annotator: Annotated[str, Option(metavar="NAME", help="Who will fill it in.")],
    config: Annotated[Path | None, Argument(help="By default config.yaml.")] = None,
    size: Annotated[int, Option(metavar="N", help="How many uses.")] = 50,
    rulings: Annotated[
        bool, Option("--rulings", help="List the uses on which annotators disagree.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="An .xlsx, .csv or .tsv. By default batch.xlsx.")
    ] = None,
    directory: Directory = Path(),
    cores: Cores = "all",
) -> None:
    """Draw random uses for an annotator to decide blind."""
    from sensedrift.cli.batches import write_batch
    from sensedrift.cli.opening import session_for

    output, session = output or directory / "batch.xlsx", session_for(config, directory, cores)
    count = write_batch(session, word, annotator, size, output, rulings=rulings)
    column = "ruling" if rulings else "sense"
    say(
        f'Wrote {count:,} uses to {output}. Have its column "{column}" filled in, and then name '
        "it under judgments in the config."
    )


@app.command()
@_one_line_errors()
def figures(
    words: Annotated[
        list[str] | None,
        Argument(help="Targets, or comparisons of rivals. By default all, and the overview."),
    ] = None,
    senses: Annotated[
        list[str] | None,
        Option("--sense", metavar="NAME", help="Draw only this one. Repeat it for more."),
    ] = None,
    bins: Annotated[
        str | None, Option(metavar="YEARS", help="The years in each step, or period.")
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help='With "", there is none.')] = None,
    width: Annotated[str, Option(metavar="CM", help="That of the journal's column.")] = "8.5",
    kind: Annotated[Picture, Option("--format", case_sensitive=False)] = Picture["pdf"],
    output: Annotated[Path | None, Option("--output", "-o", help="By default figures/.")] = None,
    directory: Directory = Path(),
) -> None:
    """Save charts for a paper, with their numbers and captions."""
    from sensedrift.cli.figures import save_figures
    from sensedrift.report.figures.layout import Layout
    from sensedrift.study.run import load

    output = output or directory / "figures"
    layout = Layout(senses=senses or (), bins=bins, title=title, width=width)
    count = save_figures(load(directory), words or [], layout, kind, output)
    say(f"Wrote {count:,} charts to {output}")


@app.command()
@_one_line_errors()
def archive(
    file: Annotated[Path, Argument(metavar="FILE", help="The zip to write, such as study.zip.")],
    with_text: Annotated[
        bool,
        Option("--with-text", help="Keep the sentences and all names, if you may share them."),
    ] = False,
    keep: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Do not number its values. Repeat it for more."),
    ] = None,
    directory: Directory = Path(),
) -> None:
    """Pack the study to hand it over, without the corpus's text and names."""
    from sensedrift.cli.archives.packing import pack
    from sensedrift.study.lock import reading
    from sensedrift.study.run import load

    if file.exists():
        raise InputError(f"{file} is already there. Move it, or name another.")
    results = load(directory).results
    if results.resolve().name != RESULTS.name:
        raise InputError(f"{results} was set aside. Repeat its run.json, and archive that run.")
    with reading(root := results.resolve().parent):
        left_out = pack(root, file, with_text=with_text, keep=keep or [])
    if left_out:
        say(f"Left out, as it may be private: {', '.join(left_out)}. A repeat can then differ.")
    what = "with its sentences and names" if with_text else "without running text"
    say(f"Wrote {file}, {file.stat().st_size / 1e6:,.1f} MB, {what}.")


@app.command()
@_one_line_errors()
def repeat(
    file: Annotated[Path, Argument(metavar="ARCHIVE", help="The zip, or its unpacked folder.")],
    copies: Annotated[
        list[str] | None,
        Argument(metavar="[CORPUS]...", help="Your copy of each corpus, or NAME=PATH for one."),
    ] = None,
    directory: Annotated[Path, Option("--directory", "-d", help="Where results/ goes.")] = Path(),
    cores: Cores = "all",
    trust: Annotated[bool, Option("--trust", help="Run the plugins that it names.")] = False,
) -> None:
    """Repeat an archived study with your own copy of its corpus."""
    from sensedrift.cli.repeating import run_archive

    run_archive(file, copies or [], directory, cores, trust=trust)


@app.command()
@_one_line_errors()
def clean(
    directory: Directory = Path(),
    dry_run: Annotated[bool, Option("--dry-run", "-n", help="Only say how much.")] = False,
) -> None:
    """Delete the cache entries that no study uses."""
    from sensedrift.store import cleaning
    from sensedrift.study.lock import lock, reading

    if not (directory / RESULTS).is_dir():
        raise InputError(f"there is no {directory / RESULTS}. Name a run's --directory.")
    with reading(directory) if dry_run else lock(directory):
        count, size = cleaning.clean(directory, dry_run=dry_run)
    say(f"{'Would drop' if dry_run else 'Dropped'} {count:,} cache entries, {size / 1e6:,.1f} MB.")
