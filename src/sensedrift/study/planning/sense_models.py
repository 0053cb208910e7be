"""What a sense-tuned model stands on: an adapter, or the data to train one."""

from pathlib import Path

from sensedrift.config.kinds.pretrained import Weights
from sensedrift.config.kinds.sense_tuned import ADAPTERS, SenseTuned, Tuning
from sensedrift.config.schema import Config
from sensedrift.errors import InputError
from sensedrift.models.adapters import Card, read_card
from sensedrift.models.training.labels import LeftOut
from sensedrift.study.planning.given import Checkpoint
from sensedrift.study.planning.inputs import Inputs
from sensedrift.study.planning.plan import SenseModel
from sensedrift.study.planning.run_record import MODELS
from sensedrift.study.planning.weights import settle_weights
from sensedrift.text.files.nltk_data import corpus_files
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.formats.entries import source_files
from sensedrift.text.formats.reading import read_ready_made
from sensedrift.text.gold.word_lists import read_targets
from sensedrift.text.language.text import Language

SHIPPED = {encoder: MODELS / f"{name}.safetensors" for encoder, name in ADAPTERS.items()}


def settle_sense_model(
    name: str, model: SenseTuned, config: Config, inputs: Inputs, warnings: list[str]
) -> tuple[SenseTuned, Checkpoint, SenseModel]:
    model = model.model_copy(update={"view": model.view or model.default_view(config.language)})
    guesses = model.definitions and config.language == "en" and name == config.primary_model
    if model.train:
        needed, train = _training_data(model.train, config, inputs, warnings), model.train
        if train.start:
            model = _on_base_of(model, card := read_card(train.start))
            if not model.path and model.checkpoint != card.base.checkpoint:
                raise InputError(f"train.start: it was trained on {card.base.checkpoint}.")
            train = _shaped_like(train, card)
        train, needed.guesses = _settle_helpers(train, needed, inputs), guesses
        inputs.checksum(needed.files)
        model = model.model_copy(update={"train": train})
        return *settle_weights(model, config.language, inputs), needed
    adapter = model.adapter or shipped_adapter(name, model, config.language)
    card = read_card(adapter)
    needed = SenseModel(adapter=adapter, log_odds=card.log_odds)
    inputs.checksum([adapter])
    model = _on_base_of(model, card)
    try:
        if guesses:
            needed.corpora = {"wordnet": corpus_files("wordnet")}
            _, needed.definer = settle_weights(Weights(**card.definer.model_dump()), "en", inputs)
            needed.guesses = True
            inputs.checksum(needed.files)
    except InputError as error:
        warnings.append(f"senses get no definitions, for want of WordNet or its model.\n{error}")
    return *settle_weights(model, config.language, inputs), needed


def shipped_adapter(name: str, model: SenseTuned, language: str) -> Path:
    """Find the encoder's adapter. A user's folder is taken for the default, as loading checks."""
    encoder = model.checkpoint or model.default_checkpoint(language)
    if not (adapter := SHIPPED.get(encoder.split("/")[-1])):
        raise InputError(
            f"models.{name}: sensedrift ships adapters for {', '.join(SHIPPED)}. "
            f'For {encoder}, give your own as adapter, or add "train: {{}}" to make one.'
        )
    return adapter


def _on_base_of(model: SenseTuned, card: Card) -> SenseTuned:
    """Give the model an adapter's checkpoint, unless it names another."""
    if model.path or model.checkpoint not in (None, card.base.checkpoint):
        return model
    release = card.base.model_dump() | {"revision": model.revision or card.base.revision}
    return model.model_copy(update=release)


def _shaped_like(train: Tuning, start: Card) -> Tuning:
    """Take the layers of the adapter to start from, and at least its rank."""
    layers = int(start.training.get("layers", 0)) or None
    if train.layers not in (None, layers):
        raise InputError("train.layers: remove it. The adapter to start from settles the layers.")
    rank = max(train.rank, int(start.training["rank"]))
    return train.model_copy(update={"layers": layers, "rank": rank})


def _settle_helpers(train: Tuning, needed: SenseModel, inputs: Inputs) -> Tuning:
    """Settle the models that help to train, and add them to what is `needed`."""
    cards, left_out = [read_card(file) for file in train.earlier], LeftOut(needed.left_out)
    for file, card in zip(train.earlier, cards, strict=True):
        if seen := [lemma for lemma in card.lemmas if lemma in left_out]:
            raise InputError(f'train.leave_out: {file.name} was trained on "{seen[0]}".')
    needed.log_odds = train.log_odds or (cards[-1] if cards else needed).log_odds
    is_given = train.definer.path or train.definer.checkpoint or not cards
    definer = train.definer if is_given else Weights(**cards[0].definer.model_dump())
    settled: dict[str, Weights] = {}
    settled["definer"], needed.definer = settle_weights(definer, "en", inputs)
    for file, card in zip(train.earlier, cards, strict=True):
        if card.definer.revision != needed.definer.revision:
            raise InputError(f"train.definer: {file.name} has another, {card.definer.checkpoint}.")
    if train.glossed:
        reader = settle_weights(train.gloss_reader, "en", inputs)
        settled["gloss_reader"], needed.gloss_reader = reader
    if train.distil:
        _, needed.teacher = settle_weights(Weights(**cards[-1].base.model_dump()), "en", inputs)
    return train.model_copy(update=settled)


def _training_data(
    train: Tuning, config: Config, inputs: Inputs, warnings: list[str]
) -> SenseModel:
    texts = train.glossed + (train.distil.files if train.distil else [])
    inputs.checksum([*train.earlier, *(t.path for t in texts), *(f.path for f in train.leave_out)])
    lists = (Sheet(file.path, file.encoding, "train.leave_out") for file in train.leave_out)
    needed = SenseModel(left_out=sorted({t.name for s in lists for t in read_targets(s, warnings)}))
    if train.uses:
        needed.own_files = source_files(train.uses, warnings)
        language = Language(*config.language_settings)
        samples = read_ready_made(train.uses, needed.own_files, language, warnings).values()
        senses = [use.gold_sense for uses in samples for use in uses]
        if not any(senses):
            raise InputError("train.uses: no use has a sense. Add a column named sense.")
        if lacking := sum(not sense for sense in senses):
            warnings.append(f"train.uses: left out {lacking} uses that have no sense.")
        if set(needed.own_files) & set(source_files(config.data, [])):
            warnings.append("the model is trained on the data itself, so its figures flatter it.")
    needed.corpora = {name: corpus_files(name) for name in ("wordnet", "semcor")}
    return needed
