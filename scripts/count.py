"""Give every occurrence a sense, and count and date the senses."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa

from sensedrift.models.vectors import UseVectors
from sensedrift.senses.stored import Attestation, Counted, CountedHeader, Senses
from sensedrift.store.folders import Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan
from sensedrift.uses.occurrences import BLOCK, Blocks, block_lists
from sensedrift.uses.tables import Uses, uses_from

TITLE = "Counting senses"


class Given(Settings):
    clustering: str


def settings(plan: Plan, number: str) -> Given:
    return Given(clustering=plan.config.method)


def main(
    job: Job,
    given: Given,
    out: Out[Counted],
    senses: Shard[Senses],
    vectors: Shard[UseVectors],
    examples: Shard[UseVectors],
    occurrences: Shard[Uses],
    read: Shard[UseVectors],
) -> None:
    for listed in job.each(block_lists(occurrences)):
        name = listed.name
        further = [examples[name.piece(use)] for use in senses[name].header.read]
        known, both = [vectors.whole(name), *further], (senses[name], senses.whole(name))
        blocks = [(occurrences[piece], read[piece]) for piece in listed.names]
        job.cached(out[name], count, given.clustering, *both, known, listed, blocks)


def count(
    clustering: str,
    senses: Senses,
    whole: Senses,
    known: list[UseVectors],
    listed: Blocks,
    blocks: list[tuple[Uses, UseVectors]],
) -> tuple[pa.Table, CountedHeader]:
    """A use keeps the sense that it has in the sample or in the user's table."""
    from sensedrift.senses.assigning import Assigner
    from sensedrift.senses.comparing import stacked
    from sensedrift.senses.counting import ROWS, candidates, tallies

    own, labels = senses.header.own, senses.labels(clustering)
    assign = Assigner(*stacked(known), whole.labels(clustering), senses.header.steps)
    sampled = senses.column("use_id")
    by_user = own.labelled | dict.fromkeys(own.excluded, -1) if own else {}
    settled = dict(zip(sampled, labels, strict=True)) | by_user
    parts, followed = [ROWS], Counter(labels[own.followed].tolist() if own else [])
    for uses, vectors in blocks:
        rows = uses.table(["use_id", "document", "year", "last_year"]).to_pandas()
        ids = rows.pop("use_id").tolist()
        assigned = assign(*stacked([vectors]), list(map(settled.get, ids)))
        rows["sense"], rows["confidence"] = assigned.senses, assigned.confidence
        is_open = np.array([use not in settled for use in ids])
        followed.update(assigned.senses[assigned.followed & is_open].tolist())
        rows.loc[[use in by_user for use in ids], "confidence"] = 1
        rows["document"] = pd.util.hash_array(rows["document"].to_numpy(object))
        parts.append(rows.astype(ROWS.dtypes))
    rows = pd.concat(parts, ignore_index=True)
    attestations = [
        Attestation(
            sense=rows["sense"][row],
            kind=kind,
            confidence=rows["confidence"][row],
            use=uses_from(blocks[row // BLOCK][0].table().slice(row % BLOCK, 1))[0],
        )
        for kind, row in candidates(rows)
    ]
    header = CountedHeader(
        tokens=list(zip(listed.column("year"), listed.column("tokens"), strict=True)),
        tallies=tallies(rows),
        attestations=attestations,
        followed=dict(sorted(followed.items())),
    )
    return pa.Table.from_pandas(rows[["sense", "confidence"]], preserve_index=False), header
