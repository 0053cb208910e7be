"""Compare scores and senses with every gold."""

from sensedrift.change.stored import Scores
from sensedrift.store.folders import Output, Role
from sensedrift.store.frames import write_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word
from sensedrift.text.gold.records import Gold
from sensedrift.uses.tables import GOLD_COLUMNS, has_gold

TITLE = "Evaluating"


class Given(Settings):
    periods: list[str]
    models: list[str]
    without_verdicts: list[str]
    primary_cell: tuple[str, dict[str, float]] | None  # of a sweep, and the deviations
    golds: list[Gold]
    data_name: str
    ready_made: bool  # Only such uses come with senses and ratings.
    seed: int


def settings(plan: Plan) -> Given:
    config, primary = plan.config, plan.config.primary_model
    return Given(
        periods=list(plan.periods),
        models=plan.models_with("senses"),
        without_verdicts=[name for name, tasks in plan.tasks.items() if "binary" not in tasks],
        primary_cell=(primary, config.deviations) if primary in config.cells else None,
        golds=plan.golds,
        data_name=config.data.name,
        ready_made=config.ready_made,
        seed=config.seed,
    )


def main(store: Store, given: Given, out: Output, words: list[Word], scores: Scores) -> None:
    from sensedrift.change.binary import by_threshold
    from sensedrift.evaluation.table import Labelled, evaluation_table

    labelled = (
        Labelled(
            *word.name,
            gold.to_pandas(),
            {m: word.under(m).clustered.table().to_pandas() for m in given.models},
        )
        for word in store.each(w for w in words if given.ready_made or w.name.role == Role.PLANTED)
        if has_gold(gold := word.sample.table(GOLD_COLUMNS)) or word.name.role == Role.PLANTED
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
