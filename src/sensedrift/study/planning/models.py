"""The models of a run: their files, revisions and layers, and what each is for."""

from typing import get_args

from sensedrift.config.change import SENSE_MEASURES, Discovery
from sensedrift.config.kinds.interface import PerUse
from sensedrift.config.kinds.marker import Marker
from sensedrift.config.kinds.pretrained import Pretrained
from sensedrift.config.kinds.registry import Model
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.config.kinds.transformer import Transformer
from sensedrift.config.kinds.word2vec import Word2Vec
from sensedrift.config.schema import Config, Task
from sensedrift.errors import InputError
from sensedrift.models.checkpoints import lacks_language_head, layer_count
from sensedrift.models.pooling import read_pooling
from sensedrift.study.planning.given import Checkpoint
from sensedrift.study.planning.inputs import Inputs
from sensedrift.study.planning.plan import Reader, SenseModel
from sensedrift.study.planning.sense_models import settle_sense_model
from sensedrift.study.planning.weights import settle_weights
from sensedrift.text.formats.survey import Survey
from sensedrift.text.gold.records import Gold

_COUNTS = {"meaning": 30, "counts": 100}
_RANDOM_WORDS = 40
COUNTER = "(occurrences)"  # the small model's name, where it is none of the study's


def settle_models(
    config: Config, inputs: Inputs, warnings: list[str]
) -> tuple[dict[str, Model], dict[str, Checkpoint], dict[str, SenseModel]]:
    models, checkpoints, sense_models = dict[str, Model](config.models), {}, {}
    if layers := config.layers:
        for name, layer_set in layers.variants.items():
            models[name] = models[layers.model].model_copy(update={"layers": layer_set})
    for name, model in models.items():
        if isinstance(model, SenseTuned):
            settled = settle_sense_model(name, model, config, inputs, warnings)
            model, checkpoints[name], sense_models[name] = settled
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


def settle_discovery(config: Config, inputs: Inputs) -> tuple[Discovery | None, Reader | None]:
    """Settle how discovery ranks, with which model, and how many words it takes."""
    if not (discovery := config.discovery):
        return None, None
    by = discovery.by or ("meaning" if config.has_transformer else "counts")
    count = _COUNTS[by] if discovery.count is None else discovery.count
    discovery = discovery.model_copy(update={"by": by, "count": count})
    if by == "counts":
        return discovery, None
    model = SenseTuned(size=discovery.size, path=discovery.path, definitions=False)
    try:
        _, checkpoint, needs = settle_sense_model("discovery", model, config, inputs, [])
    except InputError as error:
        raise InputError(
            f'discovery: {error} To do without that model, set "discovery: {{by: counts}}".'
        ) from None
    assert needs.adapter
    return discovery, Reader(checkpoint=checkpoint, adapter=needs.adapter)


def settle_counter(
    config: Config, inputs: Inputs
) -> tuple[str | None, tuple[SenseTuned, Checkpoint, SenseModel] | None]:
    """Name the model that reads every occurrence, and settle it unless it is the study's."""
    if not config.occurrences:
        return None, None
    tuned = {n: model for n, model in config.models.items() if isinstance(model, SenseTuned)}
    small = (name for name, model in tuned.items() if model.size == "small" and not model.train)
    if name := config.occurrences.model or next(small, None):
        return name, None
    model = SenseTuned(size="small", definitions=False)
    try:
        return COUNTER, settle_sense_model(COUNTER, model, config, inputs, [])
    except InputError as error:
        raise InputError(
            f"occurrences: {error} To do without that model, set "
            f'"occurrences: {{model: {config.primary_model}}}".'
        ) from None


def settle_tasks(config: Config, survey: Survey, golds: list[Gold]) -> dict[str, list[Task]]:
    """Say what each model is for. The primary one has all tasks, for the ranking and the pages."""
    every: list[Task] = list(get_args(Task))
    experiments = set(config.experiments)
    planted = any(word.donor for word in config.planted)
    scored = {
        "graded": True,
        "binary": planted or any(gold.binary for gold in golds),
        "senses": planted or survey.has_senses,
    }
    needed = {
        "graded": True,
        "binary": not experiments.isdisjoint({"binary_change", "thresholds"}),
        "senses": bool({config.measure, config.verdict} & {*SENSE_MEASURES}),
    }
    cells, tasks = set(config.cells), {}
    for name in config.models:
        asked = config.tasks or [task for task in every if name not in cells or scored[task]]
        wanted = [task for task in every if task in asked or needed[task]]
        tasks[name] = every if name == config.primary_model else wanted
    return tasks


def settle_random_words(config: Config, tasks: dict[str, list[Task]]) -> int:
    if config.random_words is not None:
        return config.random_words
    others = any("binary" in tasks[name] for name in tasks if name != config.primary_model)
    absolute = config.second_condition in ("probability", *SENSE_MEASURES) and not others
    needed = not absolute or config.corpus or "thresholds" in config.experiments
    return _RANDOM_WORDS if needed else 0
