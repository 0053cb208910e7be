"""Which of the ranked words become targets."""

from collections.abc import Sequence

import pandas as pd

from sensedrift.spelling import fold
from sensedrift.store.files import read_json, write_json
from sensedrift.store.folders import Folder, Header, Output


class Choice(Header):
    words: list[str] = []
    ranked: int = 0
    passed_over: int = 0
    spent: dict[str, dict[str, int]] = {}  # by word and period, the last lot that chose it
    percentiles: dict[str, float] = {}  # of the words that are studied

    def write(self, out: Output) -> None:
        write_json(self.model_dump(), out / "chosen.json")

    @classmethod
    def read(cls, folder: Folder | None) -> "Choice":
        return cls(**read_json(folder / "chosen.json")) if folder else cls()


def choose(
    words: pd.DataFrame,
    lots: pd.DataFrame,
    listed: list[str],
    count: int,
    picked: Sequence[str] = (),
) -> tuple[Choice, pd.DataFrame]:
    """Choose the top and the `picked` words, unless `listed`. The table marks those `studied`."""
    keys = words["word"].map(fold)
    unlisted = ~keys.isin(map(fold, listed))
    is_top = (words.index < count) & words["shift"].notna()
    chosen, is_choosing = unlisted & (is_top | words["word"].isin(picked)), bool(count or picked)
    names = list(words["word"][chosen])
    percentiles = dict(zip(keys, words["percentile"], strict=True))
    studied = {name: percentiles.get(fold(name), float("nan")) for name in [*names, *listed]}
    choice = Choice(
        words=names,
        ranked=len(words) if is_choosing else 0,
        passed_over=int((unlisted & ~chosen).sum()) if is_choosing else 0,
        spent={
            str(word): dict(zip(rows["period"], rows["lot"].tolist(), strict=True))
            for word, rows in lots[lots["word"].isin(names)].groupby("word")
        },
        percentiles={name: value for name, value in studied.items() if pd.notna(value)},
    )
    table = words.copy()
    table.insert(3, "studied", (chosen | ~unlisted).astype(int))
    return choice, table
