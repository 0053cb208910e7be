"""In: every shard's uses, vectors and senses. Out: one table of scores and verdicts."""

GROUPS = dict(targets=list(PLAN.shards), random=PLAN.random_shards)
RUN = dict(periods=list(PLAN.periods), models=list(CONFIG.models))


def of_all_shards(output, models=PLAN.model_names):
    return expand(output, model=list(models), shard=PLAN.shards)


def score_settings(w):
    limits = CONFIG.change.model_dump(include={"min_uses", "sense_limits"})
    return dict(title=f"Scoring the {'random words' if w.group == 'random' else w.group}", **RUN, **limits)


rule score:
    """Measure the change of the targets, or of the random words, which need no senses."""
    input:
        uses=lambda w: expand(USES, shard=GROUPS[w.group]),
        vectors=lambda w: expand(rules.vectors.output, model=PLAN.model_names, shard=GROUPS[w.group]),
        senses=lambda w: of_all_shards(rules.cluster.output) if w.group == "targets" else [],
    output:
        "results/work/scores/{group}.parquet",
    params:
        settings("score", score_settings),
    threads: 1
    resources:
        **needs("score"),
    log:
        "results/logs/score/{group}.log",
    shell:
        step("score", "uses", "vectors", "senses")


rule decide:
    """Set the thresholds, which depend on all words."""
    input:
        scores=expand(rules.score.output, group=[name for name in GROUPS if GROUPS[name]]),
    output:
        "results/work/scores.parquet",
    params:
        settings("decide", lambda w: dict(title="Setting thresholds", deviations=CONFIG.deviations)),
    threads: 1
    resources:
        **needs("decide"),
    localrule: True
    log:
        "results/logs/decide/decide.log",
    shell:
        step("decide", "scores")
