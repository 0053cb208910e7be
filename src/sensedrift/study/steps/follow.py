"""Apply the user's acts to a word's senses."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Self

import pyarrow as pa

from sensedrift.models.vectors import UseVectors
from sensedrift.senses.corrections.labels import Label, places
from sensedrift.senses.stored import OWN, Senses, SensesHeader
from sensedrift.store.folders import WHOLE, Files, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word


class Following(Settings):
    clustering: str  # the one whose senses the user sees

    @classmethod
    def of(cls, plan: Plan, model: str, shard: str) -> Self:
        return cls(clustering=plan.config.method)


@word_by_word
def follow(store: Store, word: Word, given: Following) -> Files:
    if not (labels := word.labelled and word.labelled.in_force()):
        return placed([word.clustered])
    pieces = {use: word.piece(use) for use in sorted({label.id for label in labels})}
    read = {use: p.file("examples", UseVectors) for use, p in pieces.items() if p.has("examples")}
    acts = [label._replace(quote=None, file="", row=0, was="") for label in labels]
    files = word.clustered, (whole := word.whole.clustered), word.whole.embedded
    corrected = store.cached(Senses, word.name, _replayed, given.clustering, acts, *files, read)
    return placed([corrected]) | placed([whole], WHOLE)


def replay_warnings(words: list[Word], followed: Files) -> Iterator[str]:
    """Say what the acts could not do."""
    for word in words:
        if labels := word.labelled and word.labelled.in_force():
            noted = defaultdict[str, list[Label]](list)
            for rows, text in Senses.of(followed[word.name.file]).header.notes:
                noted[text] += [labels[row] for row in rows]
            yield from (f'{places(noted[text])} ("{word.name.target}"): {text}.' for text in noted)


def _replayed(
    clustering: str,
    labels: list[Label],
    senses: Senses,
    whole: Senses,
    vectors: UseVectors,
    examples: dict[str, UseVectors],
) -> tuple[pa.Table, SensesHeader]:
    from sensedrift.senses.comparing import stacked
    from sensedrift.senses.corrections.replaying import Replay

    ids, points = [*vectors.column("use_id"), *examples], stacked([vectors, *examples.values()])
    replay = Replay(labels, ids, points, whole.labels(clustering), vectors.header.cut)
    numbers, header = replay.outcome(clustering)
    table = senses.table().append_column(OWN, pa.array(numbers, pa.int32(), mask=numbers < 0))
    return table, header.model_copy(update={"unknown": senses.header.unknown})
