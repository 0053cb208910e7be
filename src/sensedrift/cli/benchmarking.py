"""Run a benchmark's studies, and show its table."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from sensedrift.cli.benchmark.figures import BASELINE, METRICS, benchmark_table
from sensedrift.cli.benchmark.labelled import followers, with_labels
from sensedrift.cli.benchmark.suite import Set, read_sets
from sensedrift.cli.benchmark.words import word_table
from sensedrift.cli.configs import PRESETS
from sensedrift.cli.running import run_config
from sensedrift.naming import safe_name
from sensedrift.store.tsv import write_tsv
from sensedrift.study.run import load
from sensedrift.terminal import answer, columns, say

_FOLDER = Path("benchmark")


def run_benchmark(
    config: Path | None, data: Path | None, wanted: list[str], directory: Path, cores: str
) -> None:
    if not (config := config or next(directory.glob("config.y*ml"), None)):
        config, data = PRESETS["benchmark"], data or Path()
    studied = [
        (dataset, dict(_word_tables(dataset, directory / _FOLDER, cores)))
        for dataset in read_sets(config, data and data.absolute(), wanted)
    ]
    write_tsv([table := benchmark_table(studied)], path := directory / _FOLDER / "benchmark.tsv")
    answer("\n".join(_lines(table)))
    say(f"Done. {path} has every figure with its interval.")


def _word_tables(dataset: Set, folder: Path, cores: str) -> Iterator[tuple[str, pd.DataFrame]]:
    for model, config in dataset.configs.items():
        say(f"\n{dataset.name}, with {model}:")
        study = folder / safe_name(dataset.name) / safe_name(model)
        if dataset.labels is None:
            plan = run_config(config, study, cores)
            yield model, word_table(load(study), plan, dataset.role)
        else:
            run_config(with_labels(config, dataset.labels, study), study, cores)
            yield model, followers(load(study), dataset.labels)


def _lines(table: pd.DataFrame) -> Iterator[str]:
    plain, planted = table["minus"].isna(), table["part"].notna()
    figures = table.assign(text=table["value"].map("{:.2f}".format))[plain]
    yield from _wide(figures[~planted[plain]], "set", "model")
    yield f"\nThe {BASELINE} calls every word changed, with one sense. Chance correlates at 0."
    yield from _wide(figures[planted[plain]], "set", "part", "model")
    if len(differences := table[~plain & ~planted]):
        spread = (f"[{row.ci_low:+.2f}, {row.ci_high:+.2f}]" for row in differences.itertuples())
        text = differences["value"].map("{:+.2f} ".format) + list(spread)
        yield "\nDifferences, with 95% intervals from the same resamples of the words:"
        yield from _wide(differences.assign(text=text), "set", "model", "minus")


def _wide(rows: pd.DataFrame, *keys: str) -> Iterator[str]:
    """Lay out the rows with a column for each metric."""
    if metrics := [metric for metric in METRICS if metric in set(rows["metric"])]:
        cells = []
        for names, group in rows.groupby(list(keys), sort=False):
            texts = dict(zip(group["metric"], group["text"], strict=True))
            cells.append([*names, *(texts.get(metric, "") for metric in metrics)])
        yield ""
        yield from columns([[*keys, *metrics], *cells])
