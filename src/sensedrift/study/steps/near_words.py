"""Find for each of a word's senses the text's own words that could stand in its place."""

from statistics import mode
from typing import Any, Self

import numpy as np
import pyarrow as pa

from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.models.vectors import UseVectors
from sensedrift.senses.describing import by_typicality
from sensedrift.senses.stored import COMMON_WORDS, MOST_SENSES, NearWords, NearWordsHeader
from sensedrift.spelling import loose, strip_pos
from sensedrift.store.files import read_json
from sensedrift.store.folders import File, Files, Folder, Header, Name, Role, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.steps.embed import Pass, loaded
from sensedrift.study.word import Word
from sensedrift.uses.tables import Uses

_SENTENCES = 4  # A sense with fewer uses gets no near words.
_TYPICAL = 20  # uses, whose mean stands for the sense
_SHOWN = 4
_STEM = 4  # letters that a word's derivatives share with it


class Substituting(Settings):
    through: Pass
    view: str
    clustering: str
    language: str

    @classmethod
    def of(cls, plan: Plan, model: str, shard: str) -> Self:
        config, name = plan.config, plan.config.primary_model
        keys, checkpoint = plan.model_of(model, SenseTuned), plan.checkpoints[name]
        through = Pass.of(keys, checkpoint, plan.adapter_of(name), plan.hardware)
        return cls(
            through=through, view=str(keys.view), clustering=config.method, language=config.language
        )


@word_by_word
def find_near_words(
    store: Store, word: Word, given: Substituting, common: Folder, trained: Folder | None
) -> Files:
    """They are those of the model's own senses, so that a correction needs no model."""
    vectors, uses = word.whole.embedded.read(), word.sample.read()
    senses = word.whole.clustered.labels(given.clustering)
    members = (np.flatnonzero(senses == sense) for sense in range(MOST_SENSES))
    typical = [by_typicality(uses, vectors, rows)[:_TYPICAL] for rows in members]
    typical = [rows if len(rows) >= _SENTENCES else [] for rows in typical]
    if not any(typical) or word.embedded.masked() is None:  # Then no word can ride along.
        return {}
    model = store, given.through, trained
    alone = store.cached(File[Header], Name("", Role.SAMPLE), _read_alone, *model, common)
    content = *model, given.view, word.sample, word.whole.embedded, typical, alone
    near = store.cached(NearWords, word.name, _near_words, *content)
    return placed([near]) | placed([alone], "alone")


def _read_alone(
    store: Store, through: Pass, trained: Folder | None, common: Folder
) -> tuple[pa.Table, Header]:
    from sensedrift.models.substitutes import word_vectors

    encoder: Any = store.load(loaded, store, through, trained)[0]
    rows = word_vectors(encoder, words := read_json(common / COMMON_WORDS)["words"])
    vectors = pa.FixedSizeListArray.from_arrays(rows.ravel(), encoder.width)
    return pa.table({"word": pa.array(words, pa.string()), "vector": vectors}), Header()


def _near_words(
    store: Store,
    through: Pass,
    trained: Folder | None,
    view: str,
    sample: Uses,
    vectors: UseVectors,
    typical: list[list[int]],
    alone: File[Header],
) -> tuple[pa.Table, NearWordsHeader]:
    from sensedrift.models.substitutes import substitutes

    encoder: Any
    encoder, cut = store.load(loaded, store, through, trained)
    uses, own, table = sample.read(), vectors.read(), alone.table()
    lemma = loose(strip_pos(mode(use.lemma.word for use in uses)))
    stem = lemma[: max(_STEM, len(lemma) - 2)]
    table = table.filter(
        pa.array([not loose(w).startswith(stem) for w in alone.column("word")], pa.bool_())
    )
    rows = table["vector"].combine_chunks().flatten().to_numpy().reshape(-1, encoder.width)
    near = []
    for some in typical:
        sentences = [uses[row].view(view) for row in some[:_SENTENCES]], own[some]
        ranked = (
            substitutes(encoder, *sentences, table["word"].to_pylist(), rows, cut or 1)
            if some
            else {}
        )
        near.append(list(ranked.items())[:_SHOWN])
    return pa.table({}), NearWordsHeader(near=near)
