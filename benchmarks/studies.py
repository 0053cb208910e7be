"""Timed runs of the real workflow in float32, and the nouns of a text to plant among."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import yaml

from sensedrift.store.tsv import read_tsv
from sensedrift.text.language.readings import english_lemmas
from sensedrift.text.language.text import Language

PERIODS = {"early": [1790, 1899], "late": [1946, 2026]}
ADDRESSES = {"data": {"format": "sotu"}, "periods": PERIODS, "targets": "discover"}


class Run(NamedTuple):
    results: Path
    seconds: float
    ranked_after: float  # seconds
    peak_mb: int  # of any one process

    def table(self, name: str) -> pd.DataFrame:
        return read_tsv(self.results / f"{name}.tsv", {"changed": "Int64", "q": "float64"})

    def ranks(self, words: list[str]) -> dict[str, int]:
        order = list(self.table("discovery")["word"])
        return {word: 1 + order.index(word) for word in words}

    def __str__(self) -> str:
        ranked = f", ranked after {self.ranked_after:.0f} s" * (self.ranked_after > 0)
        return f"{self.seconds:.0f} s{ranked}, {self.peak_mb} MB"


def run(folder: Path, config: dict, *options: str) -> Run:
    (results := folder / "results").parent.mkdir(parents=True, exist_ok=True)
    if results.exists():
        sys.exit(f"{results} is there already, and its cache would flatter the time.")
    config = config | {"compute": {"precision": "float32", "device": "cpu"}}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    command = [Path(sys.executable).with_name("sensedrift"), "run", "config.yaml", *options]
    started = time.time()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"It failed. See {folder / 'log'}.")
    ranked = max((file.stat().st_mtime for file in results.glob("discovery.tsv")), default=0)
    return Run(results, time.time() - started, ranked - started, usage.ru_maxrss // 1024)


def on_texts(folder: Path, texts: pd.DataFrame, *options: str, **config: object) -> Run:
    folder.mkdir(parents=True, exist_ok=True)
    texts.to_csv(folder / "texts.csv", index=False)
    data = {"data": {"format": "table", "path": "texts.csv"}}
    return run(folder, ADDRESSES | data | config, *options)


def nouns(text: str) -> tuple[list[str], dict[str, np.ndarray]]:
    """Its tokens, and the places of the words in lower case that often follow a determiner."""
    tokens, english = pd.Series(re.split(r"(\w+)", text)), Language("en")
    lemmas = tokens[tokens.str.fullmatch("[a-z]{3,}")].map(lambda form: english.token(form).lemma)
    determined = tokens.shift(2).isin(["the", "a", "an", "our", "this", "their", "its", "of"])
    return tokens.tolist(), {
        lemma: own.index.to_numpy()
        for lemma, own in determined.groupby(lemmas)
        if len(own) > 40
        and own.mean() > 0.3
        and set(english_lemmas(lemma)) & {"noun", "adjective"} == {"noun"}
    }
