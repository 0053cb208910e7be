"""Let a teacher read unlabelled text, for a smaller model to learn from."""

from pathlib import Path
from typing import TYPE_CHECKING

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.errors import InputError
from sensedrift.store.folders import Files
from sensedrift.store.settings import Encoded, Settings, UserFile
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Checkpoint, Hardware
from sensedrift.study.planning.plan import Plan
from sensedrift.text.files.opening import read_lines
from sensedrift.text.files.sheets import Sheet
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
    texts: list[Encoded]
    respelled: list[Encoded]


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
    texts, respelled = map(plan.encoded, (train.distil.text, train.distil.respelled))
    return Given(teaching=teaching, texts=texts, respelled=respelled)


def main(store: Store, given: Given) -> Files:
    """Cache the teacher's outputs for each file alone, so an interruption loses only one."""
    files = Files()
    sources = [(text, False) for text in given.texts] + [(table, True) for table in given.respelled]
    for number, ((file, encoding), is_table) in enumerate(store.each(sources, "files")):
        made = store.folder(build, store, given.teaching, file, encoding, is_table)
        files |= {f"{number}/{name}": file for name, file in made.files.items()}
    return files


def build(
    folder: Path,
    store: Store,
    given: Teaching,
    file: UserFile,
    encoding: str | None,
    is_table: bool,
) -> None:
    from sensedrift.models.training.lessons import draw_lessons, read_spellings
    from sensedrift.models.training.teacher_outputs import teach

    key = f"train.distil.{'respelled' if is_table else 'text'}"
    lines = (
        read_spellings(Sheet(file.path, encoding, key))
        if is_table
        else ((plain(line),) for line in read_lines(file.path, encoding, key))
    )
    if not (lessons := draw_lessons(lines, given.words, given.seed)):
        raise InputError(f"{key}: {file.path} has no words.")
    teach(store.load(teacher, given, store.threads), lessons, folder / "lessons.parquet")


def teacher(given: Teaching, threads: int) -> "SenseEncoder":
    from sensedrift.models.sense_encoder import SenseEncoder

    hardware = dict(given.hardware)
    return SenseEncoder(given.encoder.folder, given.adapter.path, threads=threads, **hardware)
