"""Write one experiment's table and page."""

from pathlib import Path

from sensedrift.change.scoring import SCORE_COLUMNS, read_scores
from sensedrift.experiments.running import Experiments
from sensedrift.frames import read_frame, typed
from sensedrift.report.experiment_pages import render_experiment
from sensedrift.storage import replacing
from sensedrift.tsv import write_tsv
from sensedrift.words import Word
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.plan import Plan
from sensedrift.workflow.shards import files_by_model, target_files


def main(
    job: Job,
    out: list[Path],
    uses: list[Path],
    senses: list[Path],
    merged: list[Path],
    runs: list[Path],
    vectors: list[Path],
    scores: list[Path],
    adapted: list[Path],
) -> None:
    plan, name = Plan.load(Path(job.settings["plan"])), job.settings["name"]

    def words(use_folders: list[Path], sense_folders: list[Path]) -> list[Word]:
        found = [files_by_model(f, list(plan.config.models)) for f in (vectors, sense_folders)]
        return [
            Word(
                file,
                *({m: at[file.name] for m, at in by.items() if file.name in at} for by in found),
            )
            for file in target_files(*use_folders)
        ]

    table = read_scores(scores[0]) if scores else typed([], SCORE_COLUMNS)
    targets = [
        word for word in words(uses, senses) if name == "plots" or word.label["role"] == "target"
    ]
    losses = {
        model: read_frame(folder / "losses.parquet")
        for model, folder in zip(plan.adaptations, adapted, strict=False)
    }
    experiments = Experiments(
        plan.config, list(plan.periods), plan.golds, targets, words(merged, runs), table, losses
    )
    result = experiments.run(name)
    write_tsv([result.table], out[0])
    with replacing(out[1]) as scratch:
        scratch.write_text(render_experiment(name, result, plan.config), "utf-8")
    if result.details is not None:
        write_tsv([result.details], out[2])


if __name__ == "__main__":
    run(main)
