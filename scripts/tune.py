"""Train an adapter and a head, on sense-labelled uses or on what a teacher has said."""

from pathlib import Path

from safetensors.numpy import save_file

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.models.training.labels import read_goals, read_labelled
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Checkpoint, Hardware
from sensedrift.study.planning.plan import Plan

TITLE = "Training"


class Given(Settings):
    encoder: Checkpoint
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
        encoder=plan.checkpoints[plan.model_names[model]],
        hardware=plan.hardware,
        seed=plan.seed_of(model),
        **train.model_dump(include={"epochs", "rank", "layers", "masked", "learning_rate"}),
    )


def main(store: Store, given: Given, labels: Folder, taught: Folder | None) -> Folder:
    return store.folder(build, store, given, labels, taught)


def build(folder: Path, store: Store, given: Given, labels: Folder, taught: Folder | None) -> None:
    from sensedrift.models.training.descent import Descent
    from sensedrift.models.training.distilling import distil
    from sensedrift.models.training.sense_tuning import tune
    from sensedrift.models.training.student import Student
    from sensedrift.models.training.teacher_outputs import read_lessons
    from sensedrift.models.transformer import Encoder

    goals, centre = read_goals(labels / "goals.parquet")
    encoder = Encoder(given.encoder.folder, device=given.hardware.device)
    student = Student(encoder, len(centre), rank=given.rank, layers=given.layers, seed=given.seed)
    saved, precision = store.unfinished(build, given, labels, taught), given.hardware.precision
    descent = Descent(student, given.learning_rate, store.threads, precision, saved, store.report)
    if taught:
        lessons, answers = read_lessons(
            [taught.files[n].path for n in sorted(taught.files) if n.endswith("parquet")]
        )
        distil(student, lessons, answers, descent, epochs=given.epochs, seed=given.seed)
    else:
        uses = read_labelled(labels / "training.parquet")
        tune(
            student, uses, goals, descent, epochs=given.epochs, masked=given.masked, seed=given.seed
        )
    save_file(student.weights(), folder / "weights.safetensors")
    saved.unlink(missing_ok=True)
