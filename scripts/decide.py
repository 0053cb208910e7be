"""Decide which words changed. Thresholds, q and percentiles depend on all words."""

from sensedrift.change.discovery.choosing import Choice
from sensedrift.change.stored import SCORES, TIMING_COLUMNS, TIMINGS, Scores
from sensedrift.store.folders import Folder, Output
from sensedrift.store.frames import typed, write_frame
from sensedrift.study.steps.decide import Deciding, decide
from sensedrift.study.word import Word

TITLE = "Giving the verdicts"
settings = Deciding.of


def main(
    given: Deciding,
    out: Output,
    words: list[Word],
    scores: list[Scores],
    discovered: Folder | None,
    condition: Folder | None,
) -> None:
    groups = [group.read() for group in scores]
    table = decide(groups, words, given, Choice.read(discovered), condition)
    headers = {word.name.target: word.assessed.header for word in words}
    write_frame(table, out / SCORES, masked=any(header.masked for header in headers.values()))
    timings = ({"target": target} | h.timing for target, h in headers.items() if h.timing)
    write_frame(typed(timings, TIMING_COLUMNS), out / TIMINGS)
