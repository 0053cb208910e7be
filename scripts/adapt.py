"""Continue a transformer's masked-language training on the reference corpus."""

from pathlib import Path

from sensedrift.config.kinds.transformer import Adaptation, Transformer
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Checkpoint, Hardware
from sensedrift.study.planning.plan import Plan
from sensedrift.text.sentences import Corpus


class Given(Settings):
    checkpoint: Checkpoint
    view: str
    budget: Adaptation
    hardware: Hardware
    seed: int


def title(plan: Plan, encoder: str) -> str:
    return f"Adapting {plan.encoder(encoder)[1].name}"


def settings(plan: Plan, encoder: str) -> Given:
    model, checkpoint = plan.encoder(encoder)
    assert isinstance(model, Transformer) and model.adapt
    view, seed = "lemma" if model.view == "lemma" else "token", plan.config.seed_of(model)
    return Given.pick(plan, checkpoint=checkpoint, view=view, budget=model.adapt, seed=seed)


def main(store: Store, given: Given, corpus: Corpus) -> Folder:
    return store.folder(build, store, given, corpus)


def build(folder: Path, store: Store, given: Given, corpus: Corpus) -> None:
    from sensedrift.models.training.descent import resumable
    from sensedrift.models.training.masked import adapt, masked_model, training_texts, write_adapted

    budget, seed, saved = given.budget, given.seed, store.unfinished(build, given, corpus)
    texts = training_texts(corpus.parts, budget, given.view, seed)
    encoder = masked_model(given.checkpoint.folder, given.hardware.device, seed)
    with resumable(store, saved, budget.learning_rate, given.hardware.precision) as descend:
        descent = descend(encoder.model)
        losses = adapt(encoder, texts, descent, steps=budget.steps, batch=budget.batch, seed=seed)
        write_adapted(encoder, losses, folder)
