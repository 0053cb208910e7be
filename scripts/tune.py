"""Train an adapter and a head, on all that the earlier steps have gathered."""

from pathlib import Path

from safetensors.numpy import save_file

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.models.adapters import Recipe
from sensedrift.store.folders import Folder
from sensedrift.store.settings import UserFile
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Checkpoint, Hardware
from sensedrift.study.planning.plan import Plan

TITLE = "Training"


class Given(Recipe):
    encoder: Checkpoint
    hardware: Hardware
    start: UserFile | None


def settings(plan: Plan, model: str) -> Given:
    train = plan.model_of(model, SenseTuned).train
    assert train
    encoder = plan.checkpoints[plan.model_names[model]]
    start = plan.user_files([train.start])[0] if train.start else None
    seed = plan.seed_of(model)
    return Given.pick(train, encoder=encoder, hardware=plan.hardware, seed=seed, start=start)


def main(store: Store, given: Given, labels: Folder, taught: Folder | None) -> Folder:
    return store.folder(build, store, given, labels, taught)


def build(folder: Path, store: Store, given: Given, labels: Folder, taught: Folder | None) -> None:
    from sensedrift.models.training.descent import resumable
    from sensedrift.models.training.sense_tuning import train_adapter
    from sensedrift.models.transformer import Encoder

    encoder = Encoder(given.encoder.folder, device=given.hardware.device)
    start = given.start.path if given.start else None
    saved = store.unfinished(build, given, labels, taught)
    with resumable(store, saved, given.learning_rate, given.hardware.precision) as descend:
        weights = train_adapter(encoder, given, start, labels, taught, descend)
        save_file(weights, folder / "weights.safetensors")
