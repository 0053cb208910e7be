"""Compare the rival words: two tables, and a section of the overview."""

from sensedrift.config.rivals import Rivals
from sensedrift.report.stored import RIVALS
from sensedrift.senses.corrections.stored import write_notes
from sensedrift.store.code import templates_digest
from sensedrift.store.files import write_json
from sensedrift.store.folders import Output
from sensedrift.store.settings import Settings
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word

TITLE = "Comparing the rivals"


class Given(Settings):
    rivals: dict[str, Rivals]
    corpus: str
    periods: list[str]
    unit: str
    seed: int
    fdr: float
    templates: str


def settings(plan: Plan) -> Given:
    config = plan.config
    about = {"corpus": config.data.title, "periods": list(plan.periods), "fdr": config.change.fdr}
    return Given.pick(config, templates=templates_digest(), **about)


def main(given: Given, out: Output, words: list[Word]) -> None:
    from sensedrift.report.figures.drawing import Drawing
    from sensedrift.study.figures import rivalry_of

    drawing = Drawing(given.corpus, given.periods, given.unit)
    by_name, sections, faults = {word.name.target: word for word in words}, {}, []
    compared: dict[str, list[str]] = {}
    tables: dict[str, list] = {"rivals": [], "rival_tests": []}
    for name, rivals in given.rivals.items():
        rivalry = rivalry_of(name, rivals, by_name, drawing)
        tests, sections[name] = rivalry.tested(given.seed, given.fdr)
        compared |= {name: list(rivalry.rivals)} if rivalry.rivals else {}
        faults += [f'The comparison "{name}" is left out. {rivalry.fault}'] * bool(rivalry.fault)
        for frames, frame in zip(tables.values(), (rivalry.table(), tests), strict=True):
            frames.append(frame.assign(comparison=name)[["comparison", *frame]])
    for table, frames in tables.items():
        write_tsv(frames, out.published(f"{table}.tsv"))
    write_json({"sections": sections, "compared": compared}, out / RIVALS)
    write_notes(out.path, faults)
