"""Apply the user's acts to the senses of a shard's targets."""

from collections import defaultdict

import pyarrow as pa

from sensedrift.clustering.stored import OWN, Senses, SensesHeader
from sensedrift.corrections.labels import Label, places
from sensedrift.corrections.stored import labelled_in, write_notes
from sensedrift.models.vectors import UseVectors
from sensedrift.planning.given import Settings
from sensedrift.planning.plan import Plan
from sensedrift.running.cache import link
from sensedrift.running.job import Job
from sensedrift.stored.shards import WHOLE, Folder, Out, Shard

TITLE = "Following your labels"


class Given(Settings):
    clustering: str


def settings(plan: Plan, model: str, shard: str) -> Given:
    return Given(clustering=plan.config.method)


def main(
    job: Job,
    given: Given,
    out: Out[Senses],
    vectors: Shard[UseVectors],
    senses: Shard[Senses],
    labelled: Folder,
    examples: Shard[UseVectors],
) -> None:
    tables, warnings = labelled_in([labelled]), []
    for file in job.each(senses):
        if (name := file.name) not in tables or not (labels := tables[name].in_force()):
            link(file.path, out[name].path)
            continue
        pieces = {use: name.piece(use) for use in sorted({label.id for label in labels})}
        read = {use: examples[piece] for use, piece in pieces.items() if piece in examples}
        acts = [label._replace(quote=None, file="", row=0, was="") for label in labels]
        whole, points = senses.whole(name), vectors.whole(name)
        job.cached(out[name], follow, given.clustering, acts, file, whole, points, read)
        link(whole.path, out.within(WHOLE)[name].path)
        noted = defaultdict[str, list[Label]](list)
        for rows, text in Senses(out[name].path).header.notes:
            noted[text] += [labels[row] for row in rows]
        warnings += [f'{places(rows)} ("{name.target}"): {text}.' for text, rows in noted.items()]
    write_notes(out.path, warnings)


def follow(
    clustering: str,
    labels: list[Label],
    senses: Senses,
    whole: Senses,
    vectors: UseVectors,
    examples: dict[str, UseVectors],
) -> tuple[pa.Table, SensesHeader]:
    from sensedrift.clustering.comparing import stacked
    from sensedrift.corrections.replaying import Replay

    ids, points = [*vectors.column("use_id"), *examples], stacked([vectors, *examples.values()])
    replay = Replay(labels, ids, points, whole.labels(clustering), vectors.header.cut)
    found, header = replay.outcome(clustering)
    table = senses.table().append_column(OWN, pa.array(found, pa.int32(), mask=found < 0))
    return table, header.model_copy(update={"unknown": senses.header.unknown})
