"""The real workflow from raw vertical files to the report, at several corpus sizes."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer
from common import processor, timed
from synthetic_ukwac import FILE_TOKENS, TOPICS, file_name, generate, lemma

from sensedrift.engine import journal
from sensedrift.models.type_vectors.store import TypeVectors
from sensedrift.naming import safe_name
from sensedrift.store.files import read_table
from sensedrift.store.manifests import Work

CONFIG = {
    "data": {"format": "ukwac", "path": "ukwac"},
    "language": "en",
    "random_words": 0,
    "targets": [lemma(rank) for rank in range(1000, 6000, 500)],
    "models": {"svd": {"kind": "ppmi_svd", "window": 20, "vocabulary": 100_000, "dimensions": 100}},
}


def measure(files: list[Path], folder: Path, cores: int) -> None:
    """The files lie in two periods by turns."""
    for number, file in enumerate(files):
        period = folder / "ukwac" / ("1990", "2010")[number % 2]
        period.mkdir(parents=True, exist_ok=True)
        (period / file.name).symlink_to(file.resolve(strict=True))
    (folder / "config.yaml").write_text(json.dumps(CONFIG))
    program = Path(sys.executable).with_name("sensedrift")
    command = [program, "run", "config.yaml", "--cores", str(cores)]
    done, seconds = timed(
        lambda: subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    )
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)

    types = TypeVectors.load(folder / "results/work/svd" / safe_name("svd"))
    rows = folder.glob("results/work/counts/*/*/rows.parquet")
    cells = sum(read_table(file)["cells"].to_numpy().sum() for file in rows)
    stored = {file.stat().st_ino: file for file in folder.glob("results/**/*") if file.is_file()}
    print(f"\n{len(files) * FILE_TOKENS:,} tokens in {megabytes(files):,.0f} MB of gzip")
    print(f"{len(types.words):,} words, {cells:,} non-zero counts")
    print(stages(folder).round(1).to_string())
    print(f"in all {seconds:.0f} s, {megabytes([*stored.values()]):,.0f} MB, {len(stored):,} files")
    check_topics(types)


def megabytes(files: list[Path]) -> float:
    return sum(file.stat().st_size for file in files) / 1e6


def stages(folder: Path) -> pd.DataFrame:
    """Seconds are summed over a stage's jobs, and memory is the peak of one."""
    jobs = pd.DataFrame(e for e in journal.Reader(folder).news() if e["event"] == "done")
    jobs["peak_mb"] *= 2**20 / 1e6
    times = jobs.groupby("stage").agg(
        jobs=("stage", "size"), seconds=("seconds", "sum"), peak_mb=("peak_mb", "max")
    )
    outputs = pd.DataFrame(
        (
            (manifest.settings.name.split("-")[0], manifest.size / 1e6, len(manifest.files))
            for manifest in Work(folder).manifests.values()
            if manifest
        ),
        columns=["stage", "disk_mb", "files"],
    )
    return times.join(outputs.groupby("stage").sum()).sort_values("seconds", ascending=False)


def check_topics(types: TypeVectors) -> None:
    """The generator knows each word's topic, and its nearest neighbour should share it."""
    ranks = np.arange(400, 2400)
    vectors = types.vectors[types.rows(list(map(lemma, ranks)))]
    nearest = (vectors @ vectors.T - 2 * np.eye(len(ranks))).argmax(axis=1)
    share = (ranks[nearest] % TOPICS == ranks % TOPICS).mean()
    print(f"{share:.1%} of {len(ranks):,} words have a nearest neighbour of their own topic")
    if share < 0.9:
        raise SystemExit("The vectors miss the topics.")


def main(
    millions: Annotated[list[int] | None, typer.Argument(min=10, help="Sizes in tokens.")] = None,
    corpus: Annotated[Path | None, typer.Option(help="What synthetic_ukwac.py wrote.")] = None,
    cores: int = 2,
) -> None:
    sizes = [size * 1_000_000 // FILE_TOKENS for size in millions or [10, 100]]
    print(f"{processor()}, {cores} cores")
    with tempfile.TemporaryDirectory() as scratch:
        if not corpus:
            generate(corpus := Path(scratch), max(sizes) * FILE_TOKENS)
        for size in sizes:
            with tempfile.TemporaryDirectory() as name:
                measure([corpus / file_name(n + 1) for n in range(size)], Path(name), cores)


if __name__ == "__main__":
    typer.run(main)
