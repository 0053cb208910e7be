"""A pretrained model's files and revision."""

from typing import TypeVar

from sensedrift.config.kinds.pretrained import Weights
from sensedrift.models.checkpoints import fetch, layer_count, model_files
from sensedrift.naming import digest
from sensedrift.store.settings import UserFile
from sensedrift.study.planning.given import Checkpoint
from sensedrift.study.planning.inputs import Inputs

W = TypeVar("W", bound=Weights)


def settle_weights(model: W, language: str, inputs: Inputs) -> tuple[W, Checkpoint]:
    if model.path:
        name, folder, files = model.path.name, model.path, model_files(model.path)
        revision = digest([file.name for file in files], inputs.checksum(files))
    else:
        name, files = model.checkpoint or model.default_checkpoint(language), []
        folder = fetch(name, model.revision)
        revision = folder.name
        model = model.model_copy(update={"checkpoint": name, "revision": revision})
    layer_count(folder)  # It refuses what is no encoder.
    size = max(file.stat().st_size for file in model_files(folder)) / 2**20
    checked = [UserFile(path=file, checksum=inputs.checksums[str(file)]) for file in files]
    weights = Checkpoint(name=name, folder=folder, revision=revision, files=checked, megabytes=size)
    return model, weights
