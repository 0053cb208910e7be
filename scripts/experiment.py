"""Write one experiment's table and page."""

from sensedrift.change.stored import SCORE_COLUMNS, Scores
from sensedrift.config.schema import Config
from sensedrift.evaluation.experiments.words import words_in
from sensedrift.models.vectors import UseVectors
from sensedrift.senses.stored import Senses
from sensedrift.store.code import templates_digest
from sensedrift.store.folders import Folder, Output, Shard
from sensedrift.store.frames import read_frame, typed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.text.gold.records import Gold
from sensedrift.uses.tables import Uses


class Given(Settings):
    plan: str  # its digest
    name: str
    config: Config
    periods: list[str]
    golds: list[Gold]
    adapted: list[str]  # the models
    templates: str


def title(plan: Plan, name: str) -> str:
    return f"Experiment: {name.replace('_', ' ')}"


def settings(plan: Plan, name: str) -> Given:
    return Given(
        plan=plan.digest,
        name=name,
        config=plan.config,
        periods=list(plan.periods),
        golds=plan.golds,
        adapted=list(plan.adaptations),
        templates=templates_digest(),
    )


def main(
    job: Job,
    given: Given,
    out: Output,
    uses: Shard[Uses],
    senses: Shard[Senses],
    merged: Shard[Uses],
    runs: Shard[Senses],
    vectors: Shard[UseVectors],
    scores: Scores | None,
    adapted: list[Folder],
) -> None:
    from sensedrift.evaluation.experiments.running import Experiments
    from sensedrift.report.experiment_pages import render_experiment

    name, models = given.name, list(given.config.models)
    words = words_in(uses, vectors, senses, models)
    result = Experiments(
        given.config,
        given.periods,
        given.golds,
        [word for word in words if name == "plots" or word.uses_file.name.role == "target"],
        words_in(merged, vectors, runs, models),
        scores.read() if scores else typed([], SCORE_COLUMNS),
        {
            model: read_frame(folder / "losses.parquet")
            for model, folder in zip(given.adapted, adapted, strict=False)
        },
    ).run(name)
    write_tsv([result.table], out.published(f"experiments/{name}.tsv"))
    page = render_experiment(name, result, given.config)
    out.published(f"experiments/{name}.html").write_text(page, "utf-8")
    if result.details is not None:
        write_tsv([result.details], out.published(f"experiments/{name}_by_pair.tsv"))
