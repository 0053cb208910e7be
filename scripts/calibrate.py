"""Calibrate trained weights on held-out lemmas, and write them with their card as an adapter."""

import shutil
from pathlib import Path

from safetensors.numpy import load_file

from sensedrift.models.adapters import Card, write_adapter
from sensedrift.storage import replacing
from sensedrift.training.labels import read_goals, read_labelled
from sensedrift.workflow.job import Job, run


def main(job: Job, out: list[Path], labels: Path, tuned: Path) -> None:
    def build(folder: Path) -> None:
        from sensedrift.models.sense_encoder import SenseEncoder  # Slow, so only at a miss.
        from sensedrift.training.calibration import calibrate

        weights, uses = tuned / "weights.safetensors", read_labelled(labels / "held_out.parquet")
        hardware = {"device": job.options["device"], "precision": job.settings["precision"]}
        encoder = SenseEncoder(job.options["folder"], weights, threads=job.threads, **hardware)
        goals, centre = read_goals(labels / "goals.parquet")
        cut, figures = calibrate(uses, encoder.embed([use.marked for use in uses])[0], goals)
        trained = read_labelled(labels / "training.parquet")
        card = Card(
            **{key: job.settings[key] for key in ("base", "definer")},
            base_digest=encoder.base_digest,
            centre=centre.tolist(),
            cut=cut,
            held_out=figures,
            training=job.settings["training"] | {"uses": len(trained)},
            lemmas=sorted({use.lemma for use in trained}),
        )
        write_adapter(load_file(weights), card, folder / "adapter.safetensors")

    job.folder(out[0], [labels, tuned], build)
    with replacing(out[1]) as scratch:  # A copy, which is the user's to keep or change.
        shutil.copyfile(out[0] / "adapter.safetensors", scratch)


if __name__ == "__main__":
    run(main)
