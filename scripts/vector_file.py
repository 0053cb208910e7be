"""Convert a file of word vectors into type vectors that can be memory-mapped."""

from pathlib import Path

from sensedrift.config.kinds.word2vec import Word2Vec
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan

TITLE = "Converting the vector file"


class Given(Settings):
    files: list[UserFile]  # the file, and the arrays that gensim saved beside it
    suffixes: list[str]
    encoding: str
    unicode_errors: str


def settings(plan: Plan, model: str) -> Given:
    keys = plan.model_of(model, Word2Vec)
    return Given.pick(keys, files=plan.user_files(keys.files), suffixes=keys.files[0].suffixes)


def main(store: Store, given: Given) -> Folder:
    return store.folder(build, given)


def build(folder: Path, given: Given) -> None:
    from sensedrift.models.type_vectors.vector_files import convert

    convert(given.files[0].path, folder, **given.model_dump(include={"encoding", "unicode_errors"}))
