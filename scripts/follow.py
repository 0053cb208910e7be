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
from sensedrift.uses.examples import PICKED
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
        read = {
            own.id: examples[piece] for own in labels if (piece := name.piece(own.id)) in examples
        }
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
    from sensedrift.clustering.following import Taught, followed

    sampled = vectors.column("use_id")
    ids, known = [*sampled, *examples], {*sampled, *examples, *picked}
    labels = [label for label in labels if label.id in known]
    keys = {label.sense: label.named for label in labels if label.sense}
    index = {key: number for number, key in enumerate(sorted(keys))}
    given = {label.id: index[label.sense] for label in labels if label.sense}
    written = {label.id for label in labels if not label.is_use}
    taught = Taught(
        np.array([given.get(use, -1) for use in ids], int),
        np.array([use in written for use in ids], bool),
        len(keys),
    )
    clusters, cut = senses.labels(clustering), vectors.header.cut
    found, numbers = followed(*stacked([vectors, *examples.values()]), clusters, taught, cut)
    names = {int(numbers[index[key]]): key for key, named in keys.items() if named}
    final = {use: int(numbers[sense]) for use, sense in given.items()}
    own = Own(
        clustering=clustering,
        names=list(map(names.get, range(len(numbers)))),
        labelled={own.id: final[own.id] for own in labels if own.sense and own.kind == "use_id"},
        taught={use: final[use] for use in examples},
        excluded=[label.id for label in labels if not label.sense],
    )
    table = senses.table().append_column(OWN, pa.array(found, pa.int32(), mask=found < 0))
    return table, senses.header.model_copy(update={"own": own})
