"""Give the labelled uses their senses, and let the word's other uses follow."""

import numpy as np
import pyarrow as pa

from sensedrift.clustering.stored import OWN, Own, Senses, SensesHeader
from sensedrift.models.vectors import UseVectors
from sensedrift.planning.given import Settings
from sensedrift.planning.plan import Plan
from sensedrift.records import Label
from sensedrift.running.cache import link
from sensedrift.running.job import Job
from sensedrift.stored.shards import Out, Shard
from sensedrift.uses.examples import PICKED, named_ids
from sensedrift.uses.tables import Uses

TITLE = "Following your labels"


class Given(Settings):
    clustering: str
    labels: dict[str, list[Label]]


def settings(plan: Plan, model: str, shard: str) -> Given:
    labels = {
        target: [label._replace(place="") for label in own]
        for target, own in plan.labels_in(shard).items()
    }
    return Given(clustering=plan.config.method, labels=labels)


def main(
    job: Job,
    given: Given,
    out: Out[Senses],
    vectors: Shard[UseVectors],
    senses: Shard[Senses],
    labelled: Shard[Uses],
    examples: Shard[UseVectors],
) -> None:
    for file in job.each(senses):
        if not (labels := given.labels.get((name := file.name).target)):
            link(file.path, out[name].path)
            continue
        pieces = {use: name.piece(use) for use in named_ids(labels)}
        read = {use: examples[piece] for use, piece in pieces.items() if piece in examples}
        picked = labelled.within(PICKED)[name].column("use_id")
        job.cached(out[name], follow, given.clustering, labels, picked, file, vectors[name], read)


def follow(
    clustering: str,
    labels: list[Label],
    picked: list[str],
    senses: Senses,
    vectors: UseVectors,
    examples: dict[str, UseVectors],
) -> tuple[pa.Table, SensesHeader]:
    from sensedrift.clustering.comparing import stacked
    from sensedrift.clustering.following import Taught, by_commonness, followed, sense_beside

    sampled = vectors.column("use_id")
    rows = {use: row for row, use in enumerate([*sampled, *examples])}
    known = {*rows, *picked}
    labels = [label for label in labels if label.id in known]
    names = sorted({label.sense for label in labels if label.sense and not label.beside})
    given = {own.id: names.index(own.sense) for own in labels if own.sense and not own.beside}
    written = {label.id for label in labels if not label.is_use}
    taught = Taught(
        np.array([given.get(use, -1) for use in rows], int),
        np.array([use in written for use in rows], bool),
        len(names),
    )
    points, masked = stacked([vectors, *examples.values()])
    found = followed(points, masked, senses.labels(clustering), taught, vectors.header.cut)
    for beside in {label.beside for label in labels} - {()}:
        if (
            sense := sense_beside(points, found, [rows[use] for use in beside if use in rows])
        ) >= 0:
            given |= {label.id: sense for label in labels if label.beside == beside}
    found = np.array(
        [given.get(use, sense) for use, sense in zip(sampled, found, strict=True)], int
    )
    numbers = by_commonness(found, [*range(len(names)), *given.values()])
    final = {use: numbers[sense] for use, sense in sorted(given.items())}
    own = Own(
        clustering=clustering,
        names=[names[sense] if sense < len(names) else None for sense in numbers],
        labelled={use: sense for use, sense in final.items() if use not in written},
        taught={use: sense for use, sense in final.items() if use in examples},
        excluded=[label.id for label in labels if not label.sense],
    )
    column = pa.array(map(numbers.get, found.tolist()), pa.int32())
    return senses.table().append_column(OWN, column), senses.header.model_copy(update={"own": own})
