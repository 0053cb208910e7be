"""The models of a run, each with its files, revision and layers."""

from sensedrift.config.kinds.interface import PerUse
from sensedrift.config.kinds.marker import Marker
from sensedrift.config.kinds.pretrained import Pretrained
from sensedrift.config.kinds.registry import Model
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.config.kinds.transformer import Transformer
from sensedrift.config.kinds.word2vec import Word2Vec
from sensedrift.config.schema import Config
from sensedrift.errors import InputError
from sensedrift.models.checkpoints import lacks_language_head, layer_count
from sensedrift.models.pooling import read_pooling
from sensedrift.study.planning.given import Checkpoint
from sensedrift.study.planning.inputs import Inputs
from sensedrift.study.planning.plan import SenseModel
from sensedrift.study.planning.sense_models import settle_sense_model
from sensedrift.study.planning.weights import settle_weights


def settle_models(
    config: Config, inputs: Inputs, warnings: list[str]
) -> tuple[dict[str, Model], dict[str, Checkpoint], dict[str, SenseModel]]:
    models, checkpoints, sense_models = dict[str, Model](config.models), {}, {}
    if layers := config.layers:
        for name, layer_set in layers.variants.items():
            models[name] = models[layers.model].model_copy(update={"layers": layer_set})
    for name, model in models.items():
        if isinstance(model, SenseTuned):
            found = settle_sense_model(name, model, config, inputs, warnings)
            model, checkpoints[name], sense_models[name] = found
        elif isinstance(model, Pretrained):
            model, checkpoints[name] = settle_weights(model, config.language, inputs)
        if isinstance(model, Transformer):
            model = _with_layers(name, model, checkpoints[name])
            if model.adapt and lacks_language_head(checkpoints[name].folder):
                warnings.append(
                    f"{checkpoints[name].name} has no head for guessing words, so adapting it "
                    "trains one from nothing. Its falling loss then says little."
                )
        elif isinstance(model, Marker):
            read_pooling(checkpoints[name].folder)  # It refuses what cannot be run.
        elif isinstance(model, PerUse | Word2Vec):
            inputs.checksum(model.files)
        models[name] = model
    return models, checkpoints, sense_models


def _with_layers(name: str, model: Transformer, checkpoint: Checkpoint) -> Transformer:
    depth = layer_count(checkpoint.folder)
    if wrong := [layer for layer in model.layers if not -depth - 1 <= layer <= depth]:
        raise InputError(
            f"models.{name}.layers: {checkpoint.name} has no layer {wrong[0]}. "
            f"Its layers are 0 (the embeddings) to {depth}."
        )
    return model.model_copy(update={"layers": sorted({n % (depth + 1) for n in model.layers})})
