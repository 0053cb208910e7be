"""The models of a run, each with its files, revision and layers."""

from sensedrift.config.models import Model, Transformer, Word2Vec, default_checkpoint
from sensedrift.config.schema import Config
from sensedrift.errors import InputError
from sensedrift.models.checkpoints import fetch, layer_count, model_files
from sensedrift.naming import digest
from sensedrift.workflow.inputs import Inputs
from sensedrift.workflow.plan import Checkpoint


def settle_models(config: Config, inputs: Inputs) -> tuple[dict[str, Model], dict[str, Checkpoint]]:
    models, checkpoints = dict[str, Model](config.models), {}
    if layers := config.layers:
        for name, layer_set in layers.variants.items():
            models[name] = models[layers.model].model_copy(update={"layers": layer_set})
    for name, model in models.items():
        if isinstance(model, Transformer):
            models[name], checkpoints[name] = _transformer(name, model, config.language, inputs)
    inputs.checksum([m.path for m in models.values() if isinstance(m, Word2Vec) and m.path])
    return models, checkpoints


def _transformer(
    name: str, model: Transformer, language: str, inputs: Inputs
) -> tuple[Transformer, Checkpoint]:
    if model.path:
        title, folder, files = model.path.name, model.path, model_files(model.path)
        revision = digest([file.name for file in files], inputs.checksum(files))
    else:
        title, files = model.checkpoint or default_checkpoint(language), []
        folder = fetch(title, model.revision)
        revision = folder.name
        model = model.model_copy(update={"checkpoint": title, "revision": revision})
    size = max((file.stat().st_size for file in model_files(folder)), default=0) / 2**20
    found = Checkpoint(name=title, folder=folder, revision=revision, files=files, megabytes=size)
    depth = layer_count(found.folder)
    if wrong := [layer for layer in model.layers if not -depth - 1 <= layer <= depth]:
        raise InputError(
            f"models.{name}.layers: {found.name} has no layer {wrong[0]}. "
            f"Its layers are 0 (the embeddings) to {depth}."
        )
    layers = sorted({layer % (depth + 1) for layer in model.layers})
    return model.model_copy(update={"layers": layers}), found
