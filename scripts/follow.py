"""Apply the user's acts to the senses of a shard's targets."""

from collections import defaultdict

import pyarrow as pa

from sensedrift.models.vectors import UseVectors
from sensedrift.senses.corrections.labels import Label, places
from sensedrift.senses.corrections.stored import labelled_in, write_notes
from sensedrift.senses.stored import OWN, Senses, SensesHeader
from sensedrift.store.cache import link
from sensedrift.store.folders import WHOLE, Folder, Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan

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
    from sensedrift.senses.comparing import stacked
    from sensedrift.senses.corrections.replaying import Replay

    ids, points = [*vectors.column("use_id"), *examples], stacked([vectors, *examples.values()])
    replay = Replay(labels, ids, points, whole.labels(clustering), vectors.header.cut)
    found, header = replay.outcome(clustering)
    table = senses.table().append_column(OWN, pa.array(found, pa.int32(), mask=found < 0))
    return table, header.model_copy(update={"unknown": senses.header.unknown})
