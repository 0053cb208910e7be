"""Write the tables of scores and of senses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import pandas as pd

from sensedrift.change.ranking import changed_words, ranking
from sensedrift.change.stored import Assessed, Scores
from sensedrift.report.use_rows import senses_table, use_rows
from sensedrift.senses.profile import Profile, Row
from sensedrift.senses.stored import Counted, Described
from sensedrift.store.folders import Output, Shard
from sensedrift.store.frames import typed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.store.tsv import write_tsv
from sensedrift.study.planning.plan import Plan
from sensedrift.uses.tables import Uses

TITLE = "Writing the tables"

_BATCH = 20_000  # uses


class Given(Settings):
    model: str
    measure: str
    verdict: str
    fdr: float
    clustering: str
    metadata: list[str]
    timeline: list[str]
    grouped: bool
    tables: list[str]
    min_uses: int
    sense_limits: tuple[int, int] | None


def settings(plan: Plan) -> Given:
    config = plan.config
    return Given(
        model=config.primary_model,
        measure=config.measure,
        verdict=config.verdict,
        fdr=config.change.fdr,
        clustering=config.method,
        metadata=config.data.metadata,
        timeline=plan.timeline,
        grouped=bool(config.groups),
        tables=plan.sense_tables,
        min_uses=config.change.min_uses,
        sense_limits=config.change.sense_limits,
    )


def main(
    job: Job,
    given: Given,
    out: Output,
    scores: Scores,
    uses: Shard[Uses],
    described: Shard[Described],
    assessed: Shard[Assessed],
    counted: Shard[Counted],
) -> None:
    from sensedrift.change.kinds import with_kinds
    from sensedrift.change.timeline import Timeline
    from sensedrift.report.sense_tables import (
        TABLES,
        collocate_rows,
        metadata_rows,
        name_rows,
        subsense_rows,
    )
    from sensedrift.senses.corrections.effects import effect
    from sensedrift.senses.frequencies import Frequencies

    timeline = Timeline(given.timeline, given.min_uses, given.sense_limits, given.grouped)
    rows, by_target = defaultdict[str, list[Row]](list), {}
    all_scores, rule = scores.read(), (given.model, given.measure, given.verdict, given.fdr)
    ranked = ranking(all_scores, *rule)
    changed = changed_words(ranked) | changed_words(ranking(all_scores, *rule, "planted"))

    def of_uses(file: Uses) -> Iterator[Row]:
        """The word's rows of the smaller tables are gathered on the way."""
        word = Profile.load(file, described[name := file.name])
        by_target[name.target] = counts = timeline.counts(word.senses)
        timing = timeline.timing(counts, assessed[name].header.timing, word.names)
        found: dict[str, Iterable[Row]] = {
            "sense_names": name_rows(word),
            "shares": timeline.shares(counts),
            "timing": [timing if name.target in changed else {"gaps": timing["gaps"]}],
            "subsenses": subsense_rows(word, timeline),
            "collocates": collocate_rows(word),
            "metadata": metadata_rows(word),
        }
        every = Frequencies(counted[name].header, len(word.senses)) if counted else None
        if every:
            found |= {"frequencies": every.rows(), "attestations": every.attestations()}
        effects = (effect(word, sense, every) for sense in word.shown)
        found["corrections"] = [one._asdict() for one in effects if one]
        names = word.names
        for table, own in found.items():
            rows[table] += [
                name._asdict() | row | {"sense_name": names.get(row.get("sense", -1))}
                for row in own
            ]
        return use_rows(word)

    def batches() -> Iterator[pd.DataFrame]:
        every, how = (
            chain.from_iterable(map(of_uses, job.each(uses))),
            given.model_dump(include={"model", "clustering"}),
        )
        yield senses_table([], given.metadata, **how)
        while batch := list(islice(every, _BATCH)):
            yield senses_table(batch, given.metadata, **how)

    write_tsv(batches(), out.published("senses.tsv"))
    write_tsv([all_scores], out.published("scores.tsv"))
    write_tsv([with_kinds(ranked, by_target, timeline)], out.published("ranking.tsv"))
    for name in given.tables:
        write_tsv([typed(rows[name], TABLES[name])], out.published(f"{name}.tsv"))
