"""Train an adapter and a head on sense-labelled uses."""

from functools import partial
from pathlib import Path

from safetensors.numpy import save_file

from sensedrift.training.labels import read_goals, read_labelled
from sensedrift.workflow.job import Job, run


def main(job: Job, out: Path, labels: Path) -> None:
    settings, saved = job.settings, job.unfinished([labels])

    def build(folder: Path) -> None:
        from sensedrift.models.transformer import Encoder  # Slow, so only at a miss.
        from sensedrift.training.descent import Descent
        from sensedrift.training.sense_tuning import tune

        weights = tune(
            Encoder(job.options["folder"], device=job.options["device"]),
            read_labelled(labels / "training.parquet"),
            read_goals(labels / "goals.parquet")[0],
            partial(
                Descent,
                **{key: settings[key] for key in ("learning_rate", "precision")},
                threads=job.threads,
                saved=saved,
                progress=job.report,
            ),
            **{key: settings[key] for key in ("epochs", "rank", "seed")},
        )
        save_file(weights, folder / "weights.safetensors")

    job.folder(out, [labels], build)
    saved.unlink(missing_ok=True)


if __name__ == "__main__":
    run(main)
