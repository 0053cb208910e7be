"""Score every target under every model."""

import pandas as pd

from sensedrift.change.documents import dealt_for_chance
from sensedrift.change.stored import SCORE_COLUMNS, SCORES, Scores
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.models.vectors import UseVectors
from sensedrift.senses.comparing import with_masked
from sensedrift.senses.stored import Senses
from sensedrift.store.folders import Output, Shard
from sensedrift.store.frames import typed, write_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan
from sensedrift.uses.tables import Uses


class Given(Settings):
    periods: list[str]
    pairs: list[tuple[str, str]]
    models: list[str]
    added: dict[str, str]  # the plugins' measures, with their fingerprints
    ranked: dict[str, str]  # the primary model, and its measure
    size: str | None  # of the primary model, if it has a probability
    min_uses: int
    sense_limits: tuple[int, int] | None


def title(plan: Plan, group: str) -> str:
    return f"Scoring the {'random words' if group == 'random' else group}"


def settings(plan: Plan, group: str) -> Given:
    config, primary = plan.config, plan.config.models[plan.config.primary_model]
    return Given(
        periods=list(plan.periods),
        pairs=plan.compared,
        models=plan.models_with("binary" if group == "random" else "graded"),
        added={name: plan.plugins[f"measure {name}"] for name in config.added_measures},
        ranked={config.primary_model: config.measure},
        size=primary.size if isinstance(primary, SenseTuned) else None,
        min_uses=config.change.min_uses,
        sense_limits=config.change.sense_limits,
    )


def main(
    job: Job,
    given: Given,
    out: Output,
    uses: Shard[Uses],
    vectors: Shard[UseVectors],
    senses: Shard[Senses],
    targets: Scores | None,
) -> None:
    """Random words are scored in every pair of periods that the `targets` are."""
    from sensedrift.change.scoring import score_target

    pairs = targets.period_pairs() if targets else given.pairs
    all_vectors, all_senses, rows = (
        vectors.by_model(given.models),
        senses.by_model(given.models),
        [],
    )
    for file in job.each(uses):
        name, found = file.name, file.read()
        documents = dealt_for_chance(found, file.header.documents)
        for model in given.models:
            stored, labels = (
                all_vectors[model][name],
                all_senses[model][name] if all_senses[model] else None,
            )
            scores = score_target(
                [str(use.period) for use in found],
                with_masked(own_vectors := stored.read(), stored.masked()),
                labels.clusterings() if labels else pd.DataFrame(),
                periods=given.periods,
                min_uses=given.min_uses,
                documents=documents,
                matches=file.header.matches,
                sense_limits=given.sense_limits,
                why_missing=stored.why_missing(),
                excluded=stored.excluded(),
                balance=file.header.balance,
                planted=name.role == "planted",
                added=given.added,
                ranked=given.ranked.get(model),
                more_pairs=pairs,
                own=own_vectors,
                size=given.size,
            )
            rows += [{"model": model, **name._asdict(), **row} for row in scores]
    write_frame(typed(rows, SCORE_COLUMNS), out / SCORES)
