"""Write the tables and the page of the study of compounds."""

from sensedrift.change.stored import Scores
from sensedrift.config.compounds import Compounds
from sensedrift.errors import InputError
from sensedrift.naming import safe_name
from sensedrift.store.code import templates_digest
from sensedrift.store.folders import Folder, Output, Role
from sensedrift.store.settings import Settings
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word, words_in
from sensedrift.text.gold.compositionality import Compositionality
from sensedrift.uses.relatives import read_relatives
from sensedrift.uses.tables import GOLD_COLUMNS

TITLE = "Experiment: compounds"


class Given(Settings):
    plan: str  # its digest
    study: Compounds
    periods: list[str]
    compositionality: dict[str, Compositionality]
    templates: str


def settings(plan: Plan) -> Given:
    if not plan.config.compounds:
        raise InputError(plan.config.lacks("compounds"))
    stamps = {"plan": plan.digest, "templates": templates_digest()}
    return Given.pick(plan, study=plan.config.compounds, periods=list(plan.periods), **stamps)


def main(
    given: Given,
    out: Output,
    words: list[Word],
    senses: list[Folder],
    scores: Scores,
    families: Folder | None,
    relatives: list[Folder],
) -> None:
    from sensedrift.evaluation.experiments.compounds import CompoundStudy, relatives_table
    from sensedrift.report.compounds_page import render_compounds

    files = {(f.path.parent.name, f.path.name): f / "senses.parquet" for f in senses}
    targets = (word for word in words if word.name.role == Role.TARGET)
    compounds = {word.name.target: word.sample.table(GOLD_COLUMNS).to_pandas() for word in targets}
    samples = {word.name.target: word.sample for word in words_in(uses=relatives)}
    chosen = read_relatives(families.path) if families else []
    study = CompoundStudy(
        dict(sorted(compounds.items())),
        {(m, s): files[safe_name(m), s] for m in given.study.models for s in given.study.settings},
        scores.read(),
        given.periods,
        given.compositionality,
        relatives_table((relative, samples[relative.name].read()) for relative in chosen),
    )
    tables = {
        "": [study.summary()],
        "_grid": [study.grid],
        "_measures": [study.measures],
        "_correlations": [study.correlations()],
        "_relatives": [study.relatives],
        "_senses": study.senses(),
    }
    for name, frames in tables.items():
        write_tsv(frames, out.published(f"experiments/compounds{name}.tsv"))
    out.published("experiments/compounds.html").write_text(render_compounds(study), "utf-8")
