"""Decide which words changed. Thresholds, q and percentiles depend on all words."""

from sensedrift.change.discovery.choosing import Choice
from sensedrift.change.stored import EVENTS, SCORES, Scores
from sensedrift.store.folders import Folder, Output
from sensedrift.store.frames import write_frame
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
    table, events = decide(groups, words, given, Choice.read(discovered), condition)
    write_frame(table, out / SCORES, masked=any(word.assessed.header.masked for word in words))
    write_frame(events, out / EVENTS)
