"""Let a teacher read unlabelled text, for a smaller model to learn from."""

from pathlib import Path
from typing import TYPE_CHECKING

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.errors import InputError
from sensedrift.store.folders import Files
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Checkpoint, Hardware
from sensedrift.study.planning.plan import Plan
from sensedrift.text.files.opening import read_lines
from sensedrift.text.language.letters import plain

if TYPE_CHECKING:
    from sensedrift.models.sense_encoder import SenseEncoder

TITLE = "The teacher is reading"


class Teaching(Settings):
    encoder: Checkpoint
    adapter: UserFile
    hardware: Hardware
    words: int
    seed: int


class Given(Settings):
    teaching: Teaching
    texts: list[tuple[UserFile, str | None]]  # with their encodings


def settings(plan: Plan, model: str) -> Given:
    train = plan.model_of(model, SenseTuned).train
    teacher = plan.sense_models[plan.model_names[model]].teacher
    assert train and train.distil and teacher
    teaching = Teaching(
        encoder=teacher,
        adapter=plan.user_files([train.distil.teacher])[0],
        hardware=plan.hardware,
        words=train.distil.words,
        seed=plan.seed_of(model),
    )
    texts = [(plan.user_files([text.path])[0], text.encoding) for text in train.distil.text]
    return Given(teaching=teaching, texts=texts)


def main(store: Store, given: Given) -> Files:
    """Cache the teacher's outputs for each file alone, so an interruption loses only one."""
    files = Files()
    for number, (text, encoding) in enumerate(store.each(given.texts, "files")):
        made = store.folder(build, store, given.teaching, text, encoding)
        files |= {f"{number}/{name}": file for name, file in made.files.items()}
    return files


def build(
    folder: Path, store: Store, given: Teaching, text: UserFile, encoding: str | None
) -> None:
    from sensedrift.models.training.teacher_outputs import draw_lessons, teach

    lines = map(plain, read_lines(text.path, encoding, "train.distil.text"))
    if not (lessons := draw_lessons(lines, given.words, given.seed)):
        raise InputError(f"train.distil.text: {text.path} has no words.")
    teach(store.load(teacher, given, store.threads), lessons, folder / "lessons.parquet")


def teacher(given: Teaching, threads: int) -> "SenseEncoder":
    from sensedrift.models.sense_encoder import SenseEncoder

    hardware = dict(given.hardware)
    return SenseEncoder(given.encoder.folder, given.adapter.path, threads=threads, **hardware)
