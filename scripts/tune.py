"""Train an adapter and a head, on sense-labelled uses or on what a teacher has said."""

from pathlib import Path

from safetensors.numpy import save_file

from sensedrift.kinds.sense_tuned import SenseTuned
from sensedrift.planning.given import Checkpoint, Hardware, Settings
from sensedrift.planning.plan import Plan
from sensedrift.running.job import Job
from sensedrift.stored.shards import Folder, Output
from sensedrift.training.labels import read_goals, read_labelled

TITLE = "Training"


class Given(Settings):
    base: Checkpoint
    hardware: Hardware
    epochs: float
    rank: int
    layers: int | None
    masked: float
    learning_rate: float
    seed: int


def settings(plan: Plan, model: str) -> Given:
    train = plan.model_of(model, SenseTuned).train
    assert train
    return Given(
        base=plan.checkpoints[plan.model_names[model]],
        hardware=plan.hardware,
        seed=plan.seed_of(model),
        **train.model_dump(include={"epochs", "rank", "layers", "masked", "learning_rate"}),
    )


def main(job: Job, given: Given, out: Output, labels: Folder, taught: Folder | None) -> None:
    job.folder(out, build, job, given, labels, taught)


def build(folder: Path, job: Job, given: Given, labels: Folder, taught: Folder | None) -> None:
    from sensedrift.models.transformer import Encoder
    from sensedrift.training.descent import Descent
    from sensedrift.training.distilling import distil
    from sensedrift.training.lessons import read_lessons
    from sensedrift.training.pupil import Pupil
    from sensedrift.training.sense_tuning import tune

    goals, centre = read_goals(labels / "goals.parquet")
    encoder = Encoder(given.base.folder, device=given.hardware.device)
    pupil = Pupil(encoder, len(centre), rank=given.rank, layers=given.layers, seed=given.seed)
    saved, precision = job.unfinished(given, labels, taught), given.hardware.precision
    descent = Descent(pupil, given.learning_rate, job.threads, precision, saved, job.report)
    if taught:
        lessons, answers = read_lessons(sorted(taught.path.glob("*/lessons.parquet")))
        distil(pupil, lessons, answers, descent, epochs=given.epochs, seed=given.seed)
    else:
        uses = read_labelled(labels / "training.parquet")
        tune(pupil, uses, goals, descent, epochs=given.epochs, masked=given.masked, seed=given.seed)
    save_file(pupil.weights(), folder / "weights.safetensors")
    saved.unlink(missing_ok=True)
