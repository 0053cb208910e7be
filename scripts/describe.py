"""Describe the senses of a shard's targets."""

from functools import cache
from pathlib import Path
from statistics import mode
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from sensedrift.change.documents import document_numbers, stratum_numbers
from sensedrift.models.adapters import ADAPTER, read_card
from sensedrift.models.vectors import UseVectors, present
from sensedrift.naming import stable_seed
from sensedrift.senses.comparing import with_masked
from sensedrift.senses.corrections.keys import model_keys
from sensedrift.senses.corrections.stored import PICKED
from sensedrift.senses.stored import Described, DescribedHeader, Senses
from sensedrift.spelling import split_pos, strip_pos
from sensedrift.store.folders import File, Folder, Header, Out, Shard
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Job
from sensedrift.study.planning.given import Checkpoint
from sensedrift.study.planning.plan import Plan
from sensedrift.text.files.nltk_data import open_corpus
from sensedrift.uses.tables import Uses

if TYPE_CHECKING:
    from sensedrift.senses.definitions import Dictionary

TITLE = "Describing senses"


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


class Given(Settings):
    description: Description
    guessing: Guessing | None
    pos: dict[str, str]  # by target


def settings(plan: Plan, model: str, shard: str) -> Given:
    config, guessing, pos = plan.config, None, {}
    if (needed := plan.sense_models.get(config.primary_model)) and needed.guesses:
        assert needed.definer
        guessing = Guessing(
            wordnet=plan.user_files(needed.corpora["wordnet"]),
            definer=needed.definer,
            adapter=plan.adapter_of(config.primary_model),
        )
        pos = {target.name: str(target.pos) for target in plan.targets if target.pos}
    description = Description(
        clustering=config.method,
        periods=list(plan.periods),
        language=config.language,
        seed=config.seed,
    )
    return Given(description=description, guessing=guessing, pos=pos)


def main(
    job: Job,
    given: Given,
    out: Out[Described],
    uses: Shard[Uses],
    vectors: Shard[UseVectors],
    senses: Shard[Senses],
    labelled: Shard[Uses],
    trained: Folder | None,
) -> None:
    """A word's definitions are kept apart, so that other senses need no model."""
    for file in job.each(senses):
        name, entry = file.name, None
        if given.guessing and (found := uses[name].read()):
            lemma = strip_pos(mode(use.lemma.word for use in found))
            pos = given.pos.get(name.target) or split_pos(name.target)[1]
            place = out.within("entries")[name]
            job.cached(place, look_up, given.guessing, lemma, pos, trained)
            entry = File[Header](place.path)
        picked = labelled.within(PICKED)[name] if file.header.own else None
        job.cached(
            out[name], describe, given.description, uses[name], vectors[name], file, picked, entry
        )


def look_up(
    guessing: Guessing, lemma: str, pos: str, trained: Folder | None
) -> tuple[pa.Table, DescribedHeader]:
    adapter = guessing.adapter.path if guessing.adapter else trained and trained / ADAPTER
    known = dictionary(guessing.wordnet[0].path, guessing.definer.folder, adapter)
    definitions, goals = known.entry(lemma, pos)
    return pa.table({"definition": definitions, "goal": goals.tolist()}), DescribedHeader()


def describe(
    given: Description,
    uses: Uses,
    vectors: UseVectors,
    senses: Senses,
    picked: Uses | None,
    entry: File[Header] | None,
) -> tuple[pa.Table, DescribedHeader]:
    from sensedrift.change.subsenses import Splitter
    from sensedrift.senses.definitions import likeliest
    from sensedrift.senses.describing import Describer

    found, points, own = uses.read(), vectors.read(), senses.header.own
    labels, unknown = senses.labels(given.clustering), senses.unknown(given.clustering)
    placed = np.where(present(points), labels, -1)
    splitter = Splitter(
        with_masked(points, vectors.masked()),
        np.array([given.periods.index(str(use.period)) for use in found], int),
        document_numbers(found, uses.header.shuffled),
        stratum_numbers(found, uses.header.balance),
        np.random.default_rng(stable_seed(given.seed, uses.name.target)),
    )
    describer = Describer(
        found,
        np.nan_to_num(points),  # The user may have labelled a use that has none.
        labels,
        given.periods,
        given.language,
        unknown=next((s for s in set(labels[unknown]) if unknown[labels == s].mean() > 0.5), None),
        parts=None if vectors.header.one_sense else splitter.parts(placed),
        own=own,
        picked=picked.read() if picked else [],
    )
    if entry and (definitions := entry.column("definition")):
        goals = np.array(entry.column("goal"))
        describer.define = lambda centre: likeliest(definitions, goals @ centre)
    header = DescribedHeader(
        excluded=own.excluded if own else [],
        cut=vectors.header.cut,
        own=own,
        keys=senses.header.keys or model_keys([use.id for use in found], labels.tolist()),
    )
    return describer.table(), header


@cache
def dictionary(wordnet: Path, definer: Path, adapter: Path) -> "Dictionary":
    from sensedrift.models.transformer import Encoder
    from sensedrift.senses.definitions import Dictionary

    encoder = Encoder(definer, device="cpu", threads=1)
    return Dictionary(open_corpus("wordnet", wordnet), encoder, read_card(adapter).centre)
