"""Write the tables of scores and of senses."""

from contextlib import ExitStack

from sensedrift.change.ranking import changed_words, ranking
from sensedrift.change.settings import Rule
from sensedrift.change.stored import Scores
from sensedrift.change.timeline import Timeline
from sensedrift.report.prose import as_shown, with_warnings
from sensedrift.report.sense_tables import TABLES, columns_of
from sensedrift.store.folders import Output, Role
from sensedrift.store.settings import Settings
from sensedrift.store.tsv import header_line, tsv_lines, write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.study.steps.present import timeline_of
from sensedrift.study.word import Word

TITLE = "Writing the tables"


class Given(Settings):
    rule: Rule
    timeline: Timeline
    metadata: list[str]
    tables: list[str]


def settings(plan: Plan) -> Given:
    metadata, tables = plan.config.data.metadata, plan.sense_tables
    return Given(rule=plan.rule, timeline=timeline_of(plan), metadata=metadata, tables=tables)


def main(given: Given, out: Output, words: list[Word], scores: Scores) -> None:
    table, timings = scores.read(), scores.timings()
    ranked, counts = ranking(table, given.rule), {}
    changed = changed_words(ranked) | changed_words(ranking(table, given.rule, Role.PLANTED))
    with ExitStack() as stack:
        files = {}
        for name in given.tables:
            path = out.published(f"{name}.tsv")
            files[name] = stack.enter_context(path.open("w", encoding="utf-8", newline=""))
            files[name].write(header_line(columns_of(name, given.metadata)))
        for word in words:
            summary = (presented := word.presented).header
            (texts,) = presented.table([name for name in files if name != "timing"]).to_pylist()
            counts[target := word.name.target], timing = summary.counts, summary.timing
            row = timings[target] | timing if target in changed else {"gaps": timing["gaps"]}
            texts["timing"] = tsv_lines([word.name._asdict() | row], TABLES["timing"])
            for name, file in files.items():
                file.write(texts[name])
    write_tsv([with_warnings(table)], out.published("scores.tsv"))
    write_tsv([as_shown(ranked, counts, given.timeline)], out.published("ranking.tsv"))
