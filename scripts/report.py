"""Write the report: an overview, and a page for each target."""

from itertools import islice
from pathlib import Path

from sensedrift.change.discovery.choosing import Choice
from sensedrift.change.ranking import ranking
from sensedrift.change.stored import Assessed, Scores
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.config.schema import Config
from sensedrift.layout import NOTICE
from sensedrift.report.corpus import condition_table, period_table
from sensedrift.senses.corrections.memory import has_shifted
from sensedrift.senses.corrections.stored import PICKED, labelled_in, noted_warnings
from sensedrift.senses.profile import Profile
from sensedrift.senses.stored import Counted, Described
from sensedrift.store.code import templates_digest
from sensedrift.store.folders import Folder, Output, Shard
from sensedrift.store.frames import read_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.text.condition import CONDITION
from sensedrift.text.dates import Periods
from sensedrift.uses.occurrences import block_lists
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
    occurrences: Shard[Uses],
    discovered: Folder | None,
    labelled: list[Folder],
    evaluation: Folder,
    experiments: list[Folder],
) -> None:
    from sensedrift.change.kinds import with_kinds
    from sensedrift.change.timeline import Timeline
    from sensedrift.report.concordance import Acts, further_uses
    from sensedrift.report.methods import Facts
    from sensedrift.report.overview import Overview
    from sensedrift.report.story import Story
    from sensedrift.report.sweeps import models_table
    from sensedrift.report.word_page import WordPage, rows_by_target
    from sensedrift.senses.corrections.effects import effect
    from sensedrift.senses.frequencies import Frequencies

    config, table, grouped = given.config, scores.read(), bool(given.config.groups)
    targets = [file for file in uses if file.name.role == "target"]
    timeline = Timeline(given.timeline, config.change.min_uses, config.change.sense_limits, grouped)
    counts = {
        file.name.target: timeline.counts(described[file.name].table(["periods"]).to_pylist())
        for file in targets
    }
    ranked = ranking(table, config.primary_model, config.measure, config.verdict, config.change.fdr)
    ranked = with_kinds(ranked, counts, timeline)
    story, rows = (
        Story(ranked, dict(config.change), grouped),
        rows_by_target(ranked, given.timeline),
    )
    pages = {file.name.target: f"words/{file.path.stem}.html" for file in targets}
    lists, excluded, corrected, decided, followed = block_lists(occurrences), 0, 0, 0, 0
    tables, picked = labelled_in(labelled), Shard(Uses, labelled, PICKED)
    for file in job.each(targets):
        word, name = Profile.load(file, described[file.name]), file.name
        page = WordPage(
            config, story, timeline, word, rows[name.target], assessed[name].header.timing
        )
        if counted:
            blocks = [occurrences[piece] for piece in lists[name].names]
            page.every = Frequencies(counted[name].header, len(word.senses))
            page.further = tuple(further_uses(word, blocks, counted[name]))
        if name in tables:
            labels = tables[name]
            page.acts = Acts(labels.every, set(labels.in_force()), picked[name].read())
        shown = [*word.uses, *(one.use for one in page.further)]
        page.acts.has_shifted = has_shifted(Path(), name.target, shown)
        excluded += len(word.excluded)
        effects = [one for sense in word.shown if (one := effect(word, sense, page.every))]
        corrected += bool(effects)
        decided += sum(one.decided for one in effects)
        followed += sum(one.followed for one in effects)
        out.published(f"report/{pages[name.target]}").write_text(page.render(), "utf-8")
    texts = read_frame(condition / CONDITION) if condition else None
    facts = Facts(
        period_table(given.periods, given.documents, texts),
        ranked,
        masked=any(file.header.masked for file in islice(assessed, 1)),
        cut=next(filter(None, (file.header.cut for file in described)), None),
        excluded=excluded,
        corrected=corrected,
        decided=decided,
        followed=followed,
        passed_over=Choice.read(discovered).passed_over,
        random_words=table.dropna(subset="score").query("role == 'random'")["target"].nunique(),
    )
    overview = Overview(
        config,
        facts,
        story,
        table,
        read_frame(evaluation / "evaluation.parquet"),
        pages,
        {file.name.target: file.header.matches for file in targets},
        given.warnings + noted_warnings(labelled),
        [page.read_text("utf-8") for own in experiments for page in own.path.rglob("*.html")],
        condition=None if texts is None else condition_table(texts, uses),
        following=[column for file in islice(uses, 1) for column in file.header.following],
    )
    write_tsv([models_table(config)], out.published("models.tsv"))
    out.published("report/index.html").write_text(overview.render(), "utf-8")
    if any(isinstance(model, SenseTuned) for model in config.models.values()):
        out.published("report/NOTICE.txt").write_bytes(NOTICE.read_bytes())
    out.published("report/references.bib").write_text(overview.bibtex, "utf-8")
