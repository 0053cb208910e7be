"""Continue a transformer's masked-language training on the reference corpus."""

from pathlib import Path

import pyarrow as pa

from sensedrift.config.kinds.transformer import Adaptation, Transformer
from sensedrift.store.files import write_table
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Checkpoint, Hardware
from sensedrift.study.planning.plan import Plan
from sensedrift.text.dates import ANY_TIME
from sensedrift.text.sentences import Corpus
from sensedrift.uses.search import random_uses

TITLE = "Adapting"


class Given(Settings):
    checkpoint: Checkpoint
    view: str
    budget: Adaptation
    hardware: Hardware
    seed: int


def title(plan: Plan, encoder: str) -> str:
    return f"{TITLE} {plan.encoder(encoder)[1].name}"


def settings(plan: Plan, encoder: str) -> Given:
    model, checkpoint = plan.encoder(encoder)
    assert isinstance(model, Transformer) and model.adapt
    return Given(
        checkpoint=checkpoint,
        view="lemma" if model.view == "lemma" else "token",
        budget=model.adapt,
        hardware=plan.hardware,
        seed=plan.config.seed_of(model),
    )


def main(store: Store, given: Given, corpus: Corpus) -> Folder:
    return store.folder(build, store, given, corpus)


def build(folder: Path, store: Store, given: Given, corpus: Corpus) -> None:
    import torch

    from sensedrift.models.training.descent import Descent
    from sensedrift.models.training.masked import adapt, sentences_for
    from sensedrift.models.transformer import Encoder

    budget, saved = given.budget, store.unfinished(build, given, corpus)
    wanted = sentences_for(budget.steps, budget.batch)
    uses = random_uses(corpus.parts, {ANY_TIME: None}, per_period=wanted, seed=given.seed)
    torch.manual_seed(given.seed)  # A checkpoint may lack its head, which is then drawn.
    encoder = Encoder(
        given.checkpoint.folder, device=given.hardware.device, loader="AutoModelForMaskedLM"
    )
    descent = Descent(
        encoder.model,
        budget.learning_rate,
        store.threads,
        given.hardware.precision,
        saved,
        store.report,
    )
    texts = [use.view(given.view) for use in uses]
    losses = adapt(encoder, texts, descent, steps=budget.steps, batch=budget.batch, seed=given.seed)
    encoder.model.save_pretrained(folder)
    encoder.tokenizer.save_pretrained(folder)
    table = pa.table({"step": list(losses), "held_out_loss": list(losses.values())})
    write_table(table, folder / "losses.parquet")
    saved.unlink(missing_ok=True)
