"""Calibrate trained weights on held-out lemmas, and write them with their card as an adapter."""

from pathlib import Path

from safetensors.numpy import load_file

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.models.adapters import ADAPTER, Card, LogOdds, Recipe, Release, write_adapter
from sensedrift.models.training.labels import read_goals, read_labelled, trained_on
from sensedrift.store.folders import PUBLISHED, Folder
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Checkpoint, Hardware
from sensedrift.study.planning.plan import Plan

TITLE = "Calibrating"


class Calibration(Settings):
    encoder: Checkpoint
    hardware: Hardware
    releases: list[Release]  # of the encoder and the definer
    training: dict[str, float]
    earlier: list[UserFile]  # adapters that it learned from
    cut: float | None  # in place of the calibrated one
    log_odds: LogOdds


class Given(Settings):
    calibration: Calibration
    file_name: str


def settings(plan: Plan, model: str) -> Given:
    name, train = plan.model_names[model], plan.model_of(model, SenseTuned).train
    encoder, definer = plan.checkpoints[name], plan.sense_models[name].definer
    assert train and definer
    recipe = train.model_dump(include=Recipe.model_fields.keys() - {"seed"}, exclude_none=True)
    calibration = Calibration(
        encoder=encoder,
        hardware=plan.hardware,
        releases=[Release(checkpoint=c.name, revision=c.revision) for c in (encoder, definer)],
        training={"seed": plan.seed_of(model)} | recipe,
        earlier=plan.user_files(train.earlier),
        cut=train.cut,
        log_odds=plan.sense_models[name].log_odds,
    )
    return Given(calibration=calibration, file_name=f"{model}.safetensors")


def main(store: Store, given: Given, labels: Folder, tuned: Folder) -> Folder:
    made = store.folder(build, store, given.calibration, labels, tuned)
    published = {f"{PUBLISHED}/adapters/{given.file_name}": made.files[ADAPTER]}
    return Folder(made.path, made.files | published)


def build(folder: Path, store: Store, given: Calibration, labels: Folder, tuned: Folder) -> None:
    from sensedrift.evaluation.calibration import calibrate
    from sensedrift.models.sense_encoder import SenseEncoder

    weights, uses = tuned / "weights.safetensors", read_labelled(labels / "held_out.parquet")
    hardware = dict(given.hardware)
    encoder = SenseEncoder(given.encoder.folder, weights, threads=store.threads, **hardware)
    goals, centre = read_goals(labels / "goals.parquet")
    cut, figures = calibrate(uses, encoder.embed([use.marked for use in uses])[0], goals)
    earlier = [file.path for file in given.earlier]
    trained, lemmas = trained_on(labels / "training.parquet", earlier)
    card = Card(
        base=given.releases[0],
        definer=given.releases[1],
        base_digest=encoder.base_digest,
        centre=centre.tolist(),
        cut=given.cut or cut,
        log_odds=given.log_odds,
        held_out=figures,
        training=given.training | {"uses": trained},
        lemmas=lemmas,
    )
    write_adapter(load_file(weights), card, folder / ADAPTER)
