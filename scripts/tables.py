"""Write the tables of scores and of senses."""

from sensedrift.change.ranking import ranking
from sensedrift.change.stored import Assessed, Scores
from sensedrift.clustering.stored import Described, Senses
from sensedrift.planning.given import Settings
from sensedrift.planning.plan import Plan
from sensedrift.report.senses import NAME_COLUMNS, Portrait
from sensedrift.report.use_rows import sense_rows
from sensedrift.running.job import Job
from sensedrift.stored.frames import typed
from sensedrift.stored.shards import Output, Shard
from sensedrift.stored.tsv import write_tsv
from sensedrift.uses.tables import Uses

TITLE = "Writing the tables"


class Given(Settings):
    model: str
    measure: str
    verdict: str
    clustering: str
    metadata: list[str]
    timeline: list[str]
    min_uses: int
    sense_limits: tuple[int, int] | None


def settings(plan: Plan) -> Given:
    config = plan.config
    return Given(
        model=config.primary_model,
        measure=config.measure,
        verdict=config.verdict,
        clustering=config.method,
        metadata=config.data.metadata,
        timeline=plan.timeline,
        min_uses=config.change.min_uses,
        sense_limits=config.change.sense_limits,
    )


def main(
    job: Job,
    given: Given,
    out: Output,
    scores: Scores,
    uses: Shard[Uses],
    senses: Shard[Senses],
    described: Shard[Described],
    assessed: Shard[Assessed],
) -> None:
    from sensedrift.report.kinds import with_kinds
    from sensedrift.report.timeline import SHARE_COLUMNS, TIMING_COLUMNS, Timeline

    timeline = Timeline(given.timeline, given.min_uses, given.sense_limits)
    table, names, shares, times, by_target = scores.read(), [], [], [], {}
    for file in job.each(uses):
        word, name = Portrait.load(file, described[file.name]), file.name._asdict()
        counts = timeline.counts(word.senses)
        by_target[file.name.target] = counts
        names += word.name_rows()
        shares += [name | row for row in timeline.shares(counts)]
        times.append(name | timeline.timing(counts, assessed[file.name].header.timing))
    ranked = ranking(table, given.model, given.measure, given.verdict)
    tables = {
        "scores": [table],
        "ranking": [with_kinds(ranked, by_target, timeline)],
        "senses": sense_rows(
            uses, senses, given.metadata, model=given.model, clustering=given.clustering
        ),
        "sense_names": [typed(names, NAME_COLUMNS)],
        "shares": [typed(shares, SHARE_COLUMNS)],
        "timing": [typed(times, TIMING_COLUMNS)],
    }
    for file_name, frames in tables.items():
        write_tsv(frames, out.published(f"{file_name}.tsv"))
