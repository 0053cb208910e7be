"""Describe a word's senses."""

from statistics import mode
from typing import TYPE_CHECKING, Self

import numpy as np
import pyarrow as pa

from sensedrift.models.adapters import ADAPTER, read_card
from sensedrift.models.vectors import UseVectors, present
from sensedrift.naming import stable_seed
from sensedrift.senses.comparing import with_masked
from sensedrift.senses.corrections.keys import model_keys
from sensedrift.senses.documents import document_numbers, stratum_numbers
from sensedrift.senses.stored import Described, DescribedHeader, NearWords, Senses
from sensedrift.spelling import split_pos, strip_pos
from sensedrift.store.folders import File, Files, Folder, Header, placed
from sensedrift.store.settings import ByWord, Settings, UserFile
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.given import Checkpoint
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word
from sensedrift.text.files.nltk_data import open_corpus
from sensedrift.uses.tables import Uses

if TYPE_CHECKING:
    from sensedrift.senses.definitions import Dictionary


class Guessing(Settings):
    """What it takes to guess definitions."""

    wordnet: list[UserFile]
    definer: Checkpoint
    adapter: UserFile | None  # unless this run trains it


class Description(Settings):
    clustering: str
    periods: list[str]
    language: str
    seed: int


class Describing(Settings):
    description: Description
    guessing: Guessing | None
    pos: ByWord[str]

    @classmethod
    def of(cls, plan: Plan, model: str, shard: str) -> Self:
        config, guessing, pos = plan.config, None, {}
        if (needed := plan.sense_models.get(config.primary_model)) and needed.guesses:
            assert needed.definer
            wordnet, adapter = (
                plan.user_files(needed.corpora["wordnet"]),
                plan.adapter_of(config.primary_model),
            )
            guessing = Guessing(wordnet=wordnet, definer=needed.definer, adapter=adapter)
            pos = {target.name: str(target.pos) for target in plan.targets if target.pos}
        description = Description(
            clustering=config.method,
            periods=list(plan.periods),
            language=config.language,
            seed=config.seed,
        )
        return cls(description=description, guessing=guessing, pos=pos)


@word_by_word
def describe(store: Store, word: Word, given: Describing, trained: Folder | None) -> Files:
    """A word's definitions are kept apart, so that other senses need no model."""
    name, entry = word.name, None
    if given.guessing and (uses := word.sample.read()):
        lemma = strip_pos(mode(use.lemma.word for use in uses))
        pos = given.pos.get(name.target) or split_pos(name.target)[1]
        entry = store.cached(File[Header], name, _entry, store, given.guessing, lemma, pos, trained)
    picked = word.picked if word.clustered.header.own else None
    files = word.sample, word.embedded, word.clustered, picked, entry
    near = word.file("near", NearWords).header.near if word.has("near") else []
    described = store.cached(Described, name, _described, given.description, *files, near)
    return placed([described]) | placed(filter(None, [entry]), "entries")


def _entry(
    store: Store, guessing: Guessing, lemma: str, pos: str, trained: Folder | None
) -> tuple[pa.Table, Header]:
    definitions, goals = store.load(dictionary, guessing, trained).entry(lemma, pos)
    return pa.table({"definition": definitions, "goal": goals.tolist()}), Header()


def dictionary(guessing: Guessing, trained: Folder | None) -> "Dictionary":
    from sensedrift.models.transformer import Encoder
    from sensedrift.senses.definitions import Dictionary

    adapter = guessing.adapter.path if guessing.adapter else trained and trained / ADAPTER
    assert adapter
    encoder = Encoder(guessing.definer.folder, device="cpu", threads=1)
    return Dictionary(
        open_corpus("wordnet", guessing.wordnet[0].path), encoder, read_card(adapter).centre
    )


def _described(
    given: Description,
    sample: Uses,
    vectors: UseVectors,
    senses: Senses,
    picked: Uses | None,
    entry: File[Header] | None,
    near: list[list[tuple[str, float]]],
) -> tuple[pa.Table, DescribedHeader]:
    from sensedrift.senses.definitions import likeliest
    from sensedrift.senses.describing import Describer
    from sensedrift.senses.subsenses import Splitter

    uses, points, corrected = sample.read(), vectors.read(), senses.header.own
    labels, unknown = senses.labels(given.clustering), senses.unknown(given.clustering)
    documents = document_numbers(uses, sample.header.shuffled, sample.header.deal_by)
    splitter = Splitter(
        with_masked(points, vectors.masked()),
        np.array([given.periods.index(str(use.period)) for use in uses], int),
        documents,
        stratum_numbers(uses, documents, sample.header.balance),
        np.random.default_rng(stable_seed(given.seed, sample.name.target)),
    )
    located = np.where(present(points), labels, -1)
    describer = Describer(
        uses,
        np.nan_to_num(points),  # The user may have labelled a use that has none.
        labels,
        given.periods,
        given.language,
        unknown=next((s for s in set(labels[unknown]) if unknown[labels == s].mean() > 0.5), None),
        parts=None if vectors.header.one_sense else splitter.parts(located),
        own=corrected,
        near={
            s: near[m] for s, m in senses.counterparts(given.clustering).items() if m < len(near)
        },
        picked=picked.read() if picked else [],
    )
    if entry and (definitions := entry.column("definition")):
        goals = np.array(entry.column("goal"))
        describer.define = lambda centre: likeliest(definitions, goals @ centre)
    keys = senses.header.keys or model_keys([use.id for use in uses], labels.tolist())
    excluded = corrected.excluded if corrected else []
    header = DescribedHeader(excluded=excluded, cut=vectors.header.cut, own=corrected, keys=keys)
    return describer.table(), header
