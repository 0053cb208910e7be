"""A dry run's table beside what the run then takes. Further arguments go to `sensedrift run`."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import typer
from common import processor, timed

from sensedrift.engine import journal
from sensedrift.store.files import read_json
from sensedrift.store.manifests import Work

COLUMNS = ["steps", "cpu_hours", "gpu_hours", "memory_gb", "disk_mb", "files"]


def expected(output: str) -> pd.DataFrame:
    rows = re.findall(r"(?m)^  (\w+)((?: +[\d,.]+){6})$", output)
    table = {stage: list(map(float, cells.replace(",", "").split())) for stage, cells in rows}
    return pd.DataFrame.from_dict(table, orient="index", columns=COLUMNS).drop(columns="gpu_hours")


def measured(folder: Path) -> pd.DataFrame:
    """A file with several links counts once, for the first step that has it."""
    events = pd.DataFrame(journal.Reader(folder).news())
    steps = events.groupby("log").last().assign(hours=lambda e: e.seconds * e.threads / 3600)
    table = steps.groupby("stage").agg(
        steps=("stage", "size"), cpu_hours=("hours", "sum"), memory_gb=("peak_mb", "max")
    )
    table = table.assign(memory_gb=table["memory_gb"] / 1024, disk_mb=0.0, files=0)
    made, seen = Work(folder).manifests, set()
    for output in sorted(made, key=lambda own: (folder / own / ".manifest.json").stat().st_mtime):
        own = made[output]
        stage, new = read_json(folder / own.settings)["stage"], {}
        for path in (output, own.settings, *own.all_entries, *own.published):
            new |= {
                inode: size for inode, size in inodes(folder / path).items() if inode not in seen
            }
        seen |= new.keys()
        table.loc[stage, ["disk_mb", "files"]] += [sum(new.values()) / 2**20, len(new) + 1]
    whole = inodes(folder)
    totals = table["steps"].sum(), table["cpu_hours"].sum(), table["memory_gb"].max()
    table.loc["all"] = [*totals, sum(whole.values()) / 2**20, len(whole)]
    return table


def inodes(path: Path) -> dict[int, int]:
    found = (path, *path.rglob("*"))
    return {own.stat().st_ino: own.stat().st_size * own.is_file() for own in found if own.exists()}


def main(config: Path, folder: Path, flags: list[str] = typer.Argument(None)) -> None:  # noqa: B008
    folder.mkdir(parents=True)  # A new one, or its cache would flatter the run.
    program = Path(sys.executable).with_name("sensedrift")
    command = [program, "run", config.resolve(), "--directory", folder, *(flags or [])]
    print(output := subprocess.check_output([*command, "--dry-run"], text=True))
    _, seconds = timed(lambda: subprocess.run(command, check=True))
    both = pd.concat({"dry": expected(output), "run": measured(folder)}, axis=1)
    print(f"{processor()}: {seconds:.0f} s")
    print(both.swaplevel(axis=1)[both["dry"].columns].to_string(float_format="{:.4g}".format))
    ratio = (both["dry"] / both["run"]).stack()
    print(f"{ratio.between(0.5, 2).sum()} of {len(ratio)} are within a factor of two. The others:")
    print(ratio[~ratio.between(0.5, 2)].round(2).to_string())


if __name__ == "__main__":
    typer.run(main)
