"""Gather sense-labelled uses, and give each sense its goal."""

from pathlib import Path

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.models.training.labels import divide, write_goals, write_labelled
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Checkpoint, Hardware, Text
from sensedrift.study.planning.plan import Plan
from sensedrift.text.files.nltk_data import open_corpus
from sensedrift.text.formats.reading import read_ready_made
from sensedrift.text.language.text import Language

TITLE = "Reading SemCor and WordNet"


class Given(Settings):
    corpora: dict[str, list[UserFile]]  # NLTK's
    own: Text | None
    left_out: list[str]
    definer: Checkpoint
    hardware: Hardware


def settings(plan: Plan, model: str) -> Given:
    needed, train = (
        plan.sense_models[plan.model_names[model]],
        plan.model_of(model, SenseTuned).train,
    )
    assert train and needed.definer
    return Given(
        corpora={name: plan.user_files(files) for name, files in needed.corpora.items()},
        own=plan.text(train.uses, needed.own_files) if train.uses else None,
        left_out=needed.left_out,
        definer=needed.definer,
        hardware=Hardware(device=plan.hardware.device, precision="float32"),
    )


def main(store: Store, given: Given) -> Folder:
    return store.folder(build, store, given)


def build(folder: Path, store: Store, given: Given) -> None:
    from sensedrift.models.goals import goal_vectors
    from sensedrift.models.training.semcor import example_uses, meanings_of, own_uses, semcor_uses
    from sensedrift.models.transformer import Encoder

    wordnet, semcor = (open_corpus(n, given.corpora[n][0].path) for n in ("wordnet", "semcor"))
    uses, own = [*semcor_uses(semcor, wordnet), *example_uses(wordnet)], []
    if text := given.own:
        own = list(own_uses(read_ready_made(text.source, text.paths, Language(*text.language))))
    training, held_out = divide(uses, own, given.left_out)
    meanings = meanings_of(training + held_out, own, wordnet)
    definer = Encoder(given.definer.folder, device=given.hardware.device, threads=store.threads)
    goals, centre = goal_vectors(list(meanings.values()), definer)
    write_labelled(training, folder / "training.parquet")
    write_labelled(held_out, folder / "held_out.parquet")
    write_goals(list(meanings), goals, centre, folder / "goals.parquet")
