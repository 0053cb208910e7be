"""Write out a word's rows of the tables, and its page."""

from typing import Self

import pyarrow as pa

from sensedrift.change.timeline import Timeline
from sensedrift.report.audits import AuditSummary
from sensedrift.report.stored import PAGE, Presented, Summary, Wording
from sensedrift.senses.corrections.memory import has_shifted
from sensedrift.senses.profile import Example
from sensedrift.senses.stored import Described
from sensedrift.store.code import templates_digest
from sensedrift.store.folders import Files, Role, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.store.tsv import tsv_lines
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word


def timeline_of(plan: Plan) -> Timeline:
    return Timeline(plan.timeline, plan.config.change.min_uses)


class Presenting(Settings):
    study: Wording
    timeline: Timeline
    columns: dict[str, str]  # that are the same in every row
    templates: str

    @classmethod
    def of(cls, plan: Plan, number: str) -> Self:
        config = plan.config
        columns = {"model": config.primary_model, "clustering": config.method}
        return cls(
            study=Wording.of(config),
            timeline=timeline_of(plan),
            columns=columns,
            templates=templates_digest(),
        )


@word_by_word
def present(store: Store, word: Word, given: Presenting) -> Files:
    shifted = has_shifted(store.root, word.name.target, [word.sample, *word.beyond_sample])
    return placed([store.cached(Presented, word.name, _presented, word, given, shifted)])


def _presented(word: Word, given: Presenting, shifted: bool) -> tuple[pa.Table, Summary]:
    from sensedrift.report.concordance import Acts, further_uses
    from sensedrift.report.events import summaries
    from sensedrift.report.figures.drawing import Drawing
    from sensedrift.report.sense_tables import audit_rows, columns_of, table_rows
    from sensedrift.report.word_page import WordPage
    from sensedrift.senses.corrections.effects import effects
    from sensedrift.senses.frequencies import Frequencies
    from sensedrift.study.figures import figures_of
    from sensedrift.uses.occurrences import uses_at

    study, timeline, metadata = given.study, given.timeline, given.study.metadata
    drawing = Drawing(study.title, timeline.periods, study.unit)
    figures = figures_of(word, drawing, timeline.min_uses, study.columns)
    profile, page = figures.word, WordPage(study, figures, acts=Acts(has_shifted=shifted))
    if audit := figures.audit:
        rows = [use.row for use in audit.judged if use.is_disputed]
        page.disputed = dict(zip(rows, map(Example.of, uses_at(word.blocks, rows)), strict=True))
    if word.is_counted:
        page.every = Frequencies(word.counted.header, len(profile.senses))
        page.further = tuple(further_uses(profile, word.blocks, word.counted))
    if labels := word.labelled:
        page.acts = Acts(labels.every, set(labels.in_force()), word.picked.read(), shifted)

    texts = {PAGE: page.render() if word.name.role == Role.TARGET else ""}
    shared, names = given.columns | word.name._asdict(), profile.names
    tables = table_rows(profile, page.every, timeline, metadata) | audit_rows(audit)
    for table, cells in tables.items():
        named = [shared | {"sense_name": names.get(row.get("sense", -1))} | row for row in cells]
        texts[table] = tsv_lines(named, columns_of(table, metadata))
    text = word.sample.header
    summary = Summary(
        senses=list(summaries(profile, timeline)),
        gaps=timeline.gaps(timeline.counts(profile.senses)),
        **text.model_dump(include={"matches", "copies", "following"}),
        cut=word.file("described", Described).header.cut,
        excluded=len(profile.excluded),
        effects=[(done.decided, done.followed) for done in effects(profile, page.every)],
        audit=audit and AuditSummary.of(audit),
    )
    return pa.Table.from_pylist([texts]), summary
