"""Write the tables of scores, events and senses."""

from collections import defaultdict
from contextlib import ExitStack

from sensedrift.change.ranking import ranking
from sensedrift.change.settings import Rule
from sensedrift.change.stored import Scores
from sensedrift.report.events import TIMING_COLUMNS, by_target, timing, with_senses
from sensedrift.report.prose import as_shown, with_warnings
from sensedrift.report.sense_tables import columns_of
from sensedrift.store.folders import Output
from sensedrift.store.frames import typed
from sensedrift.store.settings import Settings
from sensedrift.store.tsv import header_line, write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word

TITLE = "Writing the tables"


class Given(Settings):
    rule: Rule
    grouped: bool
    metadata: list[str]
    tables: list[str]


def settings(plan: Plan) -> Given:
    metadata, tables = plan.config.data.metadata, plan.sense_tables
    return Given(rule=plan.rule, grouped=bool(plan.config.groups), metadata=metadata, tables=tables)


def main(given: Given, out: Output, words: list[Word], scores: Scores) -> None:
    with ExitStack() as stack:
        files = {}
        for name in given.tables:
            path = out.published(f"{name}.tsv")
            files[name] = stack.enter_context(path.open("w", encoding="utf-8", newline=""))
            files[name].write(header_line(columns_of(name, given.metadata)))
        for word in words:
            (texts,) = word.presented.table(list(files)).to_pylist()
            for name, file in files.items():
                file.write(texts[name])

    table, summaries = scores.read(), {word.name.target: word.presented.header for word in words}
    ranked = ranking(table, given.rule)
    events = with_senses(scores.events(), summaries)
    of_words = defaultdict(list, by_target(events))
    timings = (
        word.name._asdict() | timing(of_words[target]) | {"gaps": ", ".join(summary.gaps)}
        for word, (target, summary) in zip(words, summaries.items(), strict=True)
    )
    write_tsv([with_warnings(table)], out.published("scores.tsv"))
    write_tsv([as_shown(ranked, events, given.grouped)], out.published("ranking.tsv"))
    write_tsv([events], out.published("events.tsv"))
    write_tsv([typed(timings, TIMING_COLUMNS)], out.published("timing.tsv"))
