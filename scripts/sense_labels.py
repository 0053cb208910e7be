"""Gather sense-labelled uses, and give each sense its goal."""

from pathlib import Path

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Checkpoint, Hardware, Text
from sensedrift.study.planning.plan import Plan
from sensedrift.study.steps.uses import ready_made_uses
from sensedrift.text.files.nltk_data import open_corpus

TITLE = "Reading SemCor and WordNet"


class Given(Settings):
    corpora: dict[str, list[UserFile]]  # NLTK's
    custom: Text | None  # the user's labelled uses
    left_out: list[str]
    definer: Checkpoint
    hardware: Hardware


def settings(plan: Plan, model: str) -> Given:
    needed = plan.sense_models[plan.model_names[model]]
    train = plan.model_of(model, SenseTuned).train
    assert train and needed.definer
    return Given(
        corpora={name: plan.user_files(files) for name, files in needed.corpora.items()},
        custom=plan.text(train.uses, needed.own_files) if train.uses else None,
        left_out=needed.left_out,
        definer=needed.definer,
        hardware=Hardware(device=plan.hardware.device, precision="float32"),
    )


def main(store: Store, given: Given) -> Folder:
    return store.folder(build, store, given)


def build(folder: Path, store: Store, given: Given) -> None:
    from sensedrift.models.training.semcor import own_uses, write_labels
    from sensedrift.models.transformer import Encoder

    wordnet, semcor = (open_corpus(n, given.corpora[n][0].path) for n in ("wordnet", "semcor"))
    text = given.custom
    by_target = ready_made_uses(text) if text else {}
    definer = Encoder(given.definer.folder, device=given.hardware.device, threads=store.threads)
    write_labels(semcor, wordnet, list(own_uses(by_target)), given.left_out, definer, folder)
