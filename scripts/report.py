"""Write the report: an overview, and a page for each target."""

from sensedrift.change.discovery.choosing import Choice
from sensedrift.change.settings import Rule
from sensedrift.change.stored import Scores
from sensedrift.change.timeline import Timeline
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.config.schema import Config
from sensedrift.layout import NOTICE
from sensedrift.report.corpus import condition_table, period_table
from sensedrift.report.stored import RIVALS, Wording
from sensedrift.report.verdicts import Verdicts, story_of
from sensedrift.senses.corrections.stored import noted_warnings
from sensedrift.store.code import templates_digest
from sensedrift.store.files import read_json
from sensedrift.store.folders import Files, Folder, Output, Role
from sensedrift.store.frames import read_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.study.steps.present import timeline_of
from sensedrift.study.steps.report import Gaps, finish_page, page_of
from sensedrift.study.word import Word
from sensedrift.text.condition import CONDITION
from sensedrift.text.dates import Periods

TITLE = "Writing the report"


class Given(Settings):
    plan: str  # its digest
    config: Config
    periods: Periods
    timeline: Timeline
    rule: Rule
    documents: dict[str, int]
    warnings: list[str]
    templates: str


def settings(plan: Plan) -> Given:
    stamps = {"plan": plan.digest, "templates": templates_digest()}
    return Given.pick(plan, timeline=timeline_of(plan), warnings=plan.public_warnings, **stamps)


def main(
    store: Store,
    given: Given,
    out: Output,
    words: list[Word],
    scores: Scores,
    condition: Folder | None,
    discovered: Folder | None,
    noted: list[Folder],
    rivals: Folder | None,
    evaluation: Folder,
    experiments: list[Folder],
) -> Files:
    from sensedrift.report.methods import Facts
    from sensedrift.report.overview import Overview
    from sensedrift.report.sweeps import models_table

    config, table = given.config, scores.read()
    everyone = [word.presented.header for word in words]
    targets = [word for word in words if word.name.role == Role.TARGET]
    summaries = {word.name.target: word.presented.header for word in targets}
    story = story_of(table, scores.events(), summaries, config, given.rule)

    texts = read_frame(condition / CONDITION) if condition else None
    effects = [effect for summary in summaries.values() for effect in summary.effects]
    comparisons = read_json(rivals / RIVALS) if rivals else {}
    facts = Facts(
        period_table(given.periods, given.documents, texts),
        story.ranking,
        masked=scores.masked,
        cut=next(filter(None, (summary.cut for summary in everyone)), None),
        excluded=sum(summary.excluded for summary in summaries.values()),
        corrected=sum(bool(summary.effects) for summary in summaries.values()),
        decided=sum(decided for decided, _ in effects),
        followed=sum(followed for _, followed in effects),
        audits={target: s.audit for target, s in summaries.items() if s.audit},
        rivals=comparisons.get("compared", {}),
        passed_over=Choice.read(discovered).passed_over,
        random_words=table.dropna(subset="score").query("role == 'random'")["target"].nunique(),
    )
    overview = Overview(
        config,
        facts,
        story,
        table,
        read_frame(evaluation / "evaluation.parquet"),
        {target: page_of(target) for target in summaries},
        summaries,
        given.timeline.periods,
        given.warnings + noted_warnings(noted),
        [page.read_text("utf-8") for folder in experiments for page in folder.path.rglob("*.html")],
        condition=None if texts is None else condition_table(texts, (s.copies for s in everyone)),
        following=everyone[0].following if everyone else [],
        rivals=comparisons.get("sections", {}),
    )
    write_tsv([models_table(config)], out.published("models.tsv"))
    out.published("report/index.html").write_text(overview.render(), "utf-8")
    if any(isinstance(model, SenseTuned) for model in config.models.values()):
        out.published("report/NOTICE.txt").write_bytes(NOTICE.read_bytes())
    out.published("report/references.bib").write_text(overview.bibtex, "utf-8")

    verdicts = Verdicts(Wording.of(config), story, given.timeline.periods)
    gaps = {target: verdicts.gaps(target, summary.matches) for target, summary in summaries.items()}
    return finish_page(store, targets, Gaps(texts=gaps), out)
