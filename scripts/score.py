"""Score every target under every model."""

from sensedrift.change.stored import SCORES, Scored, Scores, all_scores
from sensedrift.store.folders import Files, Output
from sensedrift.store.frames import write_frame
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.study.steps.score import Scoring, score
from sensedrift.study.word import Word

settings = Scoring.of


def title(plan: Plan, group: str) -> str:
    return f"Scoring the {'random words' if group == 'random' else group}"


def main(
    store: Store, given: Scoring, out: Output, words: list[Word], targets: Scores | None
) -> Files:
    files = score(store, words, given.like(targets.read()) if targets else given)
    write_frame(all_scores(map(Scored.of, files.values())), out / SCORES)
    return files
