"""What many targets cost, and one edit among them, on the State of the Union."""

import json
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import typer
from common import processor, state_of_the_union, timed

from sensedrift.uses.lexicon import count_lemmas, ordinary_words

PERIODS = {"early": (1790, 1899), "late": (1900, 2026)}
SVD = {"models": {"svd": {"kind": "ppmi_svd"}}}
OURS = shlex.quote(str(Path(sys.executable).with_name("sensedrift")))


def write_config(folder: Path, targets: list[str], **keys: object) -> Path:
    config = {"data": {"format": "sotu"}, "periods": PERIODS, "targets": targets, **keys}
    (folder / "config.yaml").write_text(json.dumps(config))
    return folder


def run(command: str, folder: Path) -> tuple[float, int]:
    """The seconds, and the most MB that one process held."""
    arguments = [*shlex.split(command), "run", "--cores", "2"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    ended, seconds = timed(
        lambda: os.wait4(subprocess.Popen(arguments, cwd=folder, **quiet).pid, 0)
    )
    assert not ended[1], f"It failed in {folder}."
    return round(seconds, 1), ended[2].ru_maxrss // 1024


def edits(command: str, words: list[str], *, label: bool) -> Iterator[tuple[str, float, int]]:
    with tempfile.TemporaryDirectory() as name:
        folder, among = Path(name), f"{len(words) - 1:,}"
        yield f"the whole run of {among}", *run(command, write_config(folder, words[1:], **SVD))
        yield f"one more among {among}", *run(command, write_config(folder, words, **SVD))
        if label:
            uses = pd.read_csv(folder / "results/senses.tsv", sep="\t", nrows=1)
            for sense in "first", "second":
                uses[["target", "use_id"]].assign(sense=sense).to_csv(
                    folder / "own.csv", index=False
                )
                measured = run(command, write_config(folder, words, **SVD, senses="own.csv"))
            yield f"a changed label among {among}", *measured


def common_words(count: int) -> list[str]:
    with state_of_the_union() as (_, parts):
        counts = ordinary_words(count_lemmas(parts, PERIODS), "en").sum(axis=1)
    words = list(counts.nlargest(count).index.get_level_values("lemma"))
    random.Random(0).shuffle(words)  # so that the first few are as frequent as all
    return words


def main(few: int = 500, many: int = 5000, baseline: str = "") -> None:
    """With `ppmi_svd`. The baseline is another installation's command, such as a release's."""
    words = common_words(many + 1)
    print(processor())
    for count in few, many:
        for command in filter(None, [baseline, OURS]):
            for what, seconds, mb in edits(command, words[: count + 1], label=count == few):
                whose = "sensedrift" if command == OURS else "baseline"
                print(f"{whose}, {what}: {seconds} s, {mb} MB", flush=True)


if __name__ == "__main__":
    typer.run(main)
