"""A run's results, for the terminal."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from sensedrift.api.runs import Run
from sensedrift.change.ranking import by_word
from sensedrift.report.rendering import caveat, percent, probability, verdict
from sensedrift.report.senses import UNKNOWN, Example
from sensedrift.terminal import columns

_TOP = 10


def top_words(run: Run) -> Iterator[str]:
    words = by_word(run.table("ranking"))
    if len(scored := words.dropna(subset="score")):
        changed, undecided = scored["changed"].sum(), scored["changed"].isna().sum()
        rest = f", and {undecided} are undecided" * bool(undecided)
        yield f"\n{changed} of {len(scored)} words changed{rest}. The highest scores:"
        yield from _table(scored.head(_TOP), "target", with_periods=len(run.periods) > 2)
        yield from filter(None, [caveat(scored)])
    if len(skipped := words[words["score"].isna()]):
        first = skipped.iloc[0]
        yield f'Words without a score: {len(skipped)}, such as "{first.target}" ({first.note}).'


def word_lines(run: Run, target: str) -> Iterator[str]:
    word, ranking = run.portrait(target), run.table("ranking")
    yield (name := word.name.target)
    own = ranking[ranking["target"] == name]
    if len(scored := own.dropna(subset="score")):
        yield from _table(scored, with_periods=True)
    yield from (f"  ({note})" for note in own["note"].dropna().unique())
    for sense in word.shown:
        yield f"\nSense {sense['sense']}: {word.spread(sense)}"
        if sense.get("unknown"):
            yield f"  {UNKNOWN}"
        if sense["guessed_definition"]:
            yield f"  The model's guess: {sense['guessed_definition']}"
        if sense["context_words"]:
            yield f"  Near it: {', '.join(sense['context_words'])}"
        yield from map(_example, word.typical(sense))
    if word.other_uses:
        yield f"\nUses in smaller groups: {word.other_uses}"
    for period, examples in word.strangers().items():
        yield f"\nIn {period}, least like anything in the other period:"
        yield from map(_example, examples[:3])


def _table(ranked: pd.DataFrame, *names: str, with_periods: bool) -> Iterator[str]:
    cells: dict[str, Any] = {name: ranked[name] for name in names}
    if with_periods:
        cells |= {"from": ranked["period_a"], "to": ranked["period_b"]}
    cells |= {
        "score": ranked["score"].map("{:.3f}".format),
        "changed": map(verdict, ranked["changed"]),
    }
    if "probability" in ranked.dropna(axis="columns", how="all"):
        cells["probability"] = map(percent, ranked["probability"])
    if "kind" in ranked.dropna(axis="columns", how="all"):
        cells["kind"] = ranked["kind"].fillna("")
    cells |= {"q": map(probability, ranked["q"]), "warnings": ranked["warnings"].fillna("")}
    return columns([list(cells), *zip(*cells.values(), strict=True)])


def _example(example: Example) -> str:
    return f"  - {example.text} ({example.source})"
