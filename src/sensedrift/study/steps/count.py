"""Give each of a word's occurrences a sense, and count and date the senses."""

from collections import Counter
from functools import cache, partial
from itertools import product
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from sensedrift.models.vectors import UseVectors
from sensedrift.senses.stored import Attestation, Counted, CountedHeader, Senses
from sensedrift.store.folders import Files, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word
from sensedrift.uses.occurrences import BLOCK, LISTS, Blocks
from sensedrift.uses.tables import Uses, uses_from

_ENDS = {"first": "year", "last": "last_year"}


class Counting(Settings):
    clustering: str
    language: str
    periods: list[str]

    @classmethod
    def of(cls, plan: Plan, number: str) -> Self:
        return cls(
            clustering=plan.config.method, language=plan.config.language, periods=list(plan.periods)
        )


@word_by_word
def count(store: Store, word: Word, given: Counting) -> Files:
    if not word.has("occurrences", LISTS):
        return {}
    further = [word.piece(use).file("examples", UseVectors) for use in word.clustered.header.read]
    known, senses = [word.whole.embedded, *further], (word.clustered, word.whole.clustered)
    blocks = [(uses, word.piece(n).file("read", UseVectors)) for n, uses in enumerate(word.blocks)]
    content = given, *senses, known, word.block_list, blocks
    return placed([store.cached(Counted, word.name, _counted, *content)])


def _counted(
    given: Counting,
    senses: Senses,
    whole: Senses,
    known: list[UseVectors],
    listed: Blocks,
    blocks: list[tuple[Uses, UseVectors]],
) -> tuple[pa.Table, CountedHeader]:
    """A use keeps the sense that it has in the sample or in the user's table."""
    from sensedrift.senses.assigning import Assigner, untaught
    from sensedrift.senses.collocates import Collocates
    from sensedrift.senses.comparing import stacked
    from sensedrift.senses.counting import ROWS, candidates, tallies

    clustering, company = given.clustering, Collocates(given.language)
    corrected, labels = senses.header.own, senses.labels(clustering)
    assigner = partial(Assigner, *stacked(known), whole.labels(clustering))
    sampled = senses.column("use_id")
    by_user = corrected.labelled | dict.fromkeys(corrected.excluded, -1) if corrected else {}
    decided = {row for row, use in enumerate([*sampled, *senses.header.read]) if use in by_user}
    assign = assigner(senses.header.steps)
    guess = assigner(untaught(senses.header.steps, decided)) if decided else assign
    settled = dict(zip(sampled, labels, strict=True)) | by_user
    parts, followed = [ROWS], Counter(labels[corrected.followed].tolist() if corrected else [])
    by_block = []
    for uses, vectors in blocks:
        rows = uses.table(["use_id", "year", "last_year"]).to_pandas()
        ids = rows.pop("use_id").tolist()
        assigned = assign(*(points := stacked([vectors])), list(map(settled.get, ids)))
        by_block.append(assigned)
        rows["sense"], rows["confidence"] = assigned.senses, assigned.confidence
        company.add(uses.read(), assigned.senses.tolist())
        is_open = np.array([use not in settled for use in ids])
        followed.update(assigned.senses[assigned.followed & is_open].tolist())
        rows["guess"] = assigned.senses
        if (is_decided := np.array([use in by_user for use in ids])).any():
            rows.loc[is_decided, "confidence"] = 1
            rows.loc[is_decided, "guess"] = guess(*points, [None] * len(ids)).senses[is_decided]
        parts.append(rows.astype(ROWS.dtypes))
    rows = pd.concat(parts, ignore_index=True)
    attestations, tables = [], cache(lambda number: blocks[number][0].table())
    chances = {
        sense: np.concatenate([a.chances.get(sense, np.zeros(len(a.senses))) for a in by_block])
        for sense in np.unique(rows["sense"][rows["sense"] >= 0]).tolist()
    }
    familiarity = np.maximum(sum(chances.values()), 1e-9)
    for (sense, chance), kind in product(chances.items(), _ENDS):
        # A first use is often unlike the whole sample, which must not count against it.
        offered = candidates(rows, sense, chance / familiarity, kind)
        turns = {row: turn for turn, row in enumerate(offered)}
        for row in rows.loc[list(turns)].sort_values(_ENDS[kind], ascending=kind == "first").index:
            is_in = (assigned_sense := rows["sense"][row]) == sense
            attestations.append(
                Attestation(
                    sense=sense,
                    kind=kind,
                    confidence=rows["confidence"][row] if is_in else chance[row],
                    use=uses_from(tables(row // BLOCK).slice(row % BLOCK, 1))[0],
                    assigned_sense=None if is_in else assigned_sense,
                    turn=turns[row],
                )
            )
    tokens = listed.table().group_by("year", use_threads=False).aggregate([("tokens", "sum")])
    header = CountedHeader(
        tokens=[(row["year"], row["tokens_sum"]) for row in tokens.to_pylist()],
        tallies=tallies(rows),
        attestations=attestations,
        followed=dict(sorted(followed.items())),
        collocates=[
            company.by_period(s, given.periods)
            for s in range(rows["sense"].max() + 1 if len(rows) else 0)
        ],
    )
    stored = rows[["sense", "confidence", "guess"]]
    return pa.Table.from_pandas(stored, preserve_index=False), header
