"""Compare scores and senses with every gold."""

from sensedrift.change.stored import Scores
from sensedrift.senses.stored import Senses
from sensedrift.store.folders import Output, Shard
from sensedrift.store.frames import write_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.text.gold.records import Gold
from sensedrift.uses.tables import GOLD_COLUMNS, Uses, has_gold

TITLE = "Evaluating"


class Given(Settings):
    periods: list[str]
    models: list[str]
    without_verdicts: list[str]
    primary_cell: tuple[str, dict[str, float]] | None  # of a sweep, and the deviations
    golds: list[Gold]
    data_name: str
    seed: int


def settings(plan: Plan) -> Given:
    config = plan.config
    return Given(
        periods=list(plan.periods),
        models=plan.models_with("senses"),
        without_verdicts=[name for name, own in plan.tasks.items() if "binary" not in own],
        primary_cell=(config.primary_model, config.deviations)
        if config.primary_model in config.cells
        else None,
        golds=plan.golds,
        data_name=config.data.name,
        seed=config.seed,
    )


def main(
    job: Job, given: Given, out: Output, scores: Scores, uses: Shard[Uses], senses: Shard[Senses]
) -> None:
    from sensedrift.change.binary import by_threshold
    from sensedrift.evaluation.table import Labelled, evaluation_table

    by_model = senses.by_model(given.models)
    labelled = (
        Labelled(
            *file.name,
            gold.to_pandas(),
            {model: own[file.name].table().to_pandas() for model, own in by_model.items()},
        )
        for file in job.each(uses)
        if has_gold(gold := file.table(GOLD_COLUMNS)) or file.name.role == "planted"
    )
    table = evaluation_table(
        by_threshold(scores.read(), *given.primary_cell) if given.primary_cell else scores.read(),
        labelled,
        given.golds,
        periods=given.periods,
        data_name=given.data_name,
        seed=given.seed,
    )
    table = table[~(table["model"].isin(given.without_verdicts) & (table["task"] == "binary"))]
    write_frame(table, out / "evaluation.parquet")
    write_tsv([table], out.published("evaluation.tsv"))
