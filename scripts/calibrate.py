"""Calibrate trained weights on held-out lemmas, and write them with their card as an adapter."""

from pathlib import Path

from safetensors.numpy import load_file

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.models.adapters import ADAPTER, Card, Release, read_card, write_adapter
from sensedrift.models.training.labels import read_goals, read_labelled
from sensedrift.store.cache import link
from sensedrift.store.folders import Folder, Output
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Job
from sensedrift.study.planning.given import Checkpoint, Hardware
from sensedrift.study.planning.plan import Plan

TITLE = "Calibrating"


class Calibration(Settings):
    base: Checkpoint
    hardware: Hardware
    releases: tuple[Release, Release]  # of the base and the definer
    training: dict[str, float]
    teacher: UserFile | None


class Given(Settings):
    calibration: Calibration
    file_name: str


def settings(plan: Plan, model: str) -> Given:
    name, train = plan.model_names[model], plan.model_of(model, SenseTuned).train
    base, definer = plan.checkpoints[name], plan.sense_models[name].definer
    assert train and definer
    calibration = Calibration(
        base=base,
        hardware=plan.hardware,
        releases=(
            Release(checkpoint=base.name, revision=base.revision),
            Release(checkpoint=definer.name, revision=definer.revision),
        ),
        training={"seed": plan.seed_of(model)}
        | train.model_dump(
            include={"epochs", "rank", "layers", "masked", "learning_rate"}, exclude_none=True
        ),
        teacher=plan.user_files([train.distil.teacher])[0] if train.distil else None,
    )
    return Given(calibration=calibration, file_name=f"{model}.safetensors")


def main(job: Job, given: Given, out: Output, labels: Folder, tuned: Folder) -> None:
    job.folder(out, build, job, given.calibration, labels, tuned)
    link(out / ADAPTER, out.published(f"adapters/{given.file_name}"))


def build(folder: Path, job: Job, given: Calibration, labels: Folder, tuned: Folder) -> None:
    from sensedrift.evaluation.calibration import calibrate
    from sensedrift.models.sense_encoder import SenseEncoder

    weights, uses = tuned / "weights.safetensors", read_labelled(labels / "held_out.parquet")
    encoder = SenseEncoder(given.base.folder, weights, threads=job.threads, **dict(given.hardware))
    goals, centre = read_goals(labels / "goals.parquet")
    cut, figures = calibrate(uses, encoder.embed([use.marked for use in uses])[0], goals)
    trained = read_labelled(labels / "training.parquet")
    lemmas = sorted({use.lemma for use in trained})
    card = Card(
        base=given.releases[0],
        definer=given.releases[1],
        base_digest=encoder.base_digest,
        centre=centre.tolist(),
        cut=cut,
        held_out=figures,
        training=given.training | {"uses": 0 if given.teacher else len(trained)},
        lemmas=read_card(given.teacher.path).lemmas if given.teacher else lemmas,
    )
    write_adapter(load_file(weights), card, folder / ADAPTER)
