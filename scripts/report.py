"""Write the report: an overview, and a page for each target."""

from itertools import islice

from sensedrift.change.ranking import ranking
from sensedrift.change.stored import Assessed, Scores
from sensedrift.clustering.stored import Counted, Described
from sensedrift.config.schema import Config
from sensedrift.corpora.condition import CONDITION
from sensedrift.corpora.dates import Periods
from sensedrift.planning.code import templates_digest
from sensedrift.planning.given import Settings
from sensedrift.planning.plan import Plan
from sensedrift.report.corpus import condition_table, period_table
from sensedrift.report.senses import Portrait
from sensedrift.running.job import Job
from sensedrift.stored.frames import read_frame
from sensedrift.stored.shards import Folder, Output, Shard
from sensedrift.stored.tsv import write_tsv
from sensedrift.uses.examples import unmatched_rows
from sensedrift.uses.tables import Uses

TITLE = "Writing the report"


class Given(Settings):
    plan: str  # its digest
    config: Config
    periods: Periods
    timeline: list[str]
    documents: dict[str, int]
    warnings: list[str]
    templates: str


def settings(plan: Plan) -> Given:
    return Given(
        plan=plan.digest,
        config=plan.config,
        periods=plan.periods,
        timeline=plan.timeline,
        documents=plan.documents,
        warnings=plan.public_warnings,
        templates=templates_digest(),
    )


def main(
    job: Job,
    given: Given,
    out: Output,
    scores: Scores,
    condition: Folder | None,
    uses: Shard[Uses],
    described: Shard[Described],
    assessed: Shard[Assessed],
    counted: Shard[Counted],
    labelled: list[Folder],
    evaluation: Folder,
    experiments: list[Folder],
) -> None:
    from sensedrift.report.kinds import with_kinds
    from sensedrift.report.overview import Overview
    from sensedrift.report.sweeps import models_table
    from sensedrift.report.timeline import Timeline
    from sensedrift.report.word_page import render_word, rows_by_target

    config, table = given.config, scores.read()
    ranked = ranking(table, config.primary_model, config.measure, config.verdict)
    rows, pages, counts = rows_by_target(ranked, given.timeline), {}, {}
    timeline = Timeline(
        given.timeline, config.change.min_uses, config.change.sense_limits, bool(config.groups)
    )
    excluded = 0
    for file in job.each(uses):
        if (name := file.name).role == "target":
            pages[name.target] = f"words/{file.path.stem}.html"
            portrait, likeliest = Portrait.load(file, described[name]), assessed[name].header.timing
            counts[name.target] = timeline.counts(portrait.senses)
            every = counted[name].header if counted else None
            page = render_word(config, portrait, rows[name.target], timeline, likeliest, every)
            excluded += len(portrait.excluded)
            out.published(f"report/{pages[name.target]}").write_text(page, "utf-8")
    texts = read_frame(condition / CONDITION) if condition else None
    overview = Overview(
        config,
        period_table(given.periods, given.documents, texts),
        with_kinds(ranked, counts, timeline),
        table,
        read_frame(evaluation / "evaluation.parquet"),
        pages,
        given.warnings + unmatched_rows(labelled),
        [page.read_text("utf-8") for own in experiments for page in own.path.rglob("*.html")],
        condition=None if texts is None else condition_table(texts, uses),
        masked=any(file.header.masked for file in islice(assessed, 1)),
        excluded=excluded,
        following=[column for file in islice(uses, 1) for column in file.header.following],
    )
    write_tsv([models_table(config)], out.published("models.tsv"))
    out.published("report/index.html").write_text(overview.render(), "utf-8")
