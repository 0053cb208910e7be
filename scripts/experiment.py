"""Write one experiment's table and page."""

from sensedrift.change.stored import SCORE_COLUMNS, Scores
from sensedrift.config.schema import Config
from sensedrift.evaluation.experiments.words import ModelledWord
from sensedrift.store.code import templates_digest
from sensedrift.store.folders import Folder, Output, Role
from sensedrift.store.frames import read_frame, typed
from sensedrift.store.settings import Settings
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word, words_in
from sensedrift.text.gold.records import Gold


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
    names = {"periods": list(plan.periods), "adapted": list(plan.adaptations)}
    return Given.pick(plan, plan=plan.digest, name=name, templates=templates_digest(), **names)


def main(
    given: Given,
    out: Output,
    uses: list[Folder],
    senses: list[Folder],
    merged: list[Folder],
    runs: list[Folder],
    vectors: list[Folder],
    scores: Scores | None,
    adapted: list[Folder],
) -> None:
    from sensedrift.evaluation.experiments.running import Experiments
    from sensedrift.report.experiment_pages import render_experiment

    name, models = given.name, list(given.config.models)
    words = modelled(words_in(uses=uses, vectors=vectors, senses=senses), models)
    losses = (read_frame(folder / "losses.parquet") for folder in adapted)
    result = Experiments(
        given.config,
        given.periods,
        given.golds,
        [word for word in words if name == "plots" or word.uses_file.name.role == Role.TARGET],
        modelled(words_in(uses=merged, vectors=vectors, senses=runs), models),
        scores.read() if scores else typed([], SCORE_COLUMNS),
        dict(zip(given.adapted, losses, strict=False)),
    ).run(name)
    write_tsv([result.table], out.published(f"experiments/{name}.tsv"))
    page = render_experiment(name, result, given.config)
    out.published(f"experiments/{name}.html").write_text(page, "utf-8")
    if result.details is not None:
        write_tsv([result.details], out.published(f"experiments/{name}_by_pair.tsv"))


def modelled(words: list[Word], models: list[str]) -> list[ModelledWord]:
    """Give each word the files of those models that it was given to."""
    return [
        ModelledWord(
            word.sample,
            {m: word.under(m).embedded for m in models if word.under(m).has("vectors")},
            {m: word.under(m).clustered for m in models if word.under(m).has("senses")},
        )
        for word in words
    ]
