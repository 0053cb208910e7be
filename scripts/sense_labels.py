"""Gather sense-labelled uses, and give each sense its goal."""

from pathlib import Path

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Encoded, Settings, UserFile
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Checkpoint, Hardware, Text
from sensedrift.study.planning.plan import Plan
from sensedrift.study.steps.uses import ready_made_uses
from sensedrift.text.files.nltk_data import open_corpus
from sensedrift.text.files.sheets import Sheet

TITLE = "Reading the labelled uses"


class Given(Settings):
    corpora: dict[str, list[UserFile]]  # NLTK's
    custom: Text | None  # the user's labelled uses
    semcor: float
    glossed: list[Encoded]
    left_out: list[str]
    definer: Checkpoint
    gloss_reader: Checkpoint | None
    hardware: Hardware


def settings(plan: Plan, model: str) -> Given:
    needed = plan.sense_models[plan.model_names[model]]
    train = plan.model_of(model, SenseTuned).train
    assert train and needed.definer
    return Given(
        corpora={name: plan.user_files(files) for name, files in needed.corpora.items()},
        custom=plan.text(train.uses, needed.own_files) if train.uses else None,
        semcor=train.semcor_share,
        glossed=plan.encoded(train.glossed),
        left_out=needed.left_out,
        definer=needed.definer,
        gloss_reader=needed.gloss_reader,
        hardware=plan.hardware,
    )


def main(store: Store, given: Given) -> Folder:
    return store.folder(build, store, given)


def build(folder: Path, store: Store, given: Given) -> None:
    from sensedrift.models.training.glossed import read_glossed
    from sensedrift.models.training.labels import LeftOut
    from sensedrift.models.training.material import write_labels
    from sensedrift.models.training.semcor import own_uses
    from sensedrift.models.transformer import Encoder

    def load(checkpoint: Checkpoint) -> Encoder:
        return Encoder(checkpoint.folder, threads=store.threads, **dict(given.hardware))

    left_out = LeftOut(given.left_out)
    sheets = (Sheet(f.path, coded, "train.glossed", trim=False) for f, coded in given.glossed)
    glossed = [use for sheet in sheets for use in read_glossed(sheet)]
    corpora = {name: open_corpus(name, files[0].path) for name, files in given.corpora.items()}
    text = given.custom
    custom = list(own_uses(ready_made_uses(text), text.language.code)) if text else []
    definer, reader = load(given.definer), load(given.gloss_reader) if given.gloss_reader else None
    write_labels(folder, corpora, given.semcor, custom, glossed, left_out, definer, reader)
