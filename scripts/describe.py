"""Describe the senses of a shard's targets."""

from functools import cache
from pathlib import Path
from statistics import mode
from typing import TYPE_CHECKING

import pyarrow as pa

from sensedrift.clustering.describing import describe_senses
from sensedrift.clustering.stored import Described, Senses
from sensedrift.files.nltk_data import open_corpus
from sensedrift.models.adapters import ADAPTER, read_card
from sensedrift.models.vectors import UseVectors
from sensedrift.planning.given import Checkpoint, Settings, UserFile
from sensedrift.planning.plan import Plan
from sensedrift.running.job import Job
from sensedrift.spelling import split_pos, strip_pos
from sensedrift.stored.shards import Folder, Header, Out, Shard
from sensedrift.uses.tables import Uses

if TYPE_CHECKING:
    from sensedrift.clustering.definitions import Dictionary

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
    guessing: Guessing | None


class Given(Settings):
    description: Description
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
        guessing=guessing,
    )
    return Given(description=description, pos=pos)


def main(
    job: Job,
    given: Given,
    out: Out[Described],
    uses: Shard[Uses],
    vectors: Shard[UseVectors],
    senses: Shard[Senses],
    trained: Folder | None,
) -> None:
    for file in job.each(senses):
        name = file.name
        pos = given.pos.get(name.target) or split_pos(name.target)[1]
        job.cached(
            out[name], describe, given.description, pos, uses[name], vectors[name], file, trained
        )


def describe(
    given: Description,
    pos: str,
    uses: Uses,
    vectors: UseVectors,
    senses: Senses,
    trained: Folder | None,
) -> tuple[pa.Table, Header]:
    found, define = uses.read(), None
    if found and (guessing := given.guessing):
        adapter = guessing.adapter.path if guessing.adapter else trained and trained / ADAPTER
        known = dictionary(guessing.wordnet[0].path, guessing.definer.folder, adapter)
        define = known.entry(strip_pos(mode(use.lemma.word for use in found)), pos)
    labels, unknown = senses.column(given.clustering), senses.header.unknown.get(given.clustering)
    table = describe_senses(
        found, vectors.read(), labels, given.periods, given.language, define, unknown
    )
    return table, Header()


@cache
def dictionary(wordnet: Path, definer: Path, adapter: Path) -> "Dictionary":
    from sensedrift.clustering.definitions import Dictionary
    from sensedrift.models.transformer import Encoder

    encoder = Encoder(definer, device="cpu", threads=1)
    return Dictionary(open_corpus("wordnet", wordnet), encoder, read_card(adapter).centre)
