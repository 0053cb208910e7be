# In: every shard's uses, vectors and senses. Out: one table of scores and verdicts.

GROUPS = dict(targets=list(PLAN.shards), random=PLAN.random_shards)
RUN = dict(periods=list(PLAN.periods), models=list(CONFIG.models))
ADDED = {name: plugins.fingerprint("measures", name) for name in CONFIG.added_measures}


def of_all_shards(output, models=PLAN.model_names):
    return expand(output, model=list(models), shard=PLAN.shards)


def score_settings(w):
    limits = CONFIG.change.model_dump(include={"min_uses", "sense_limits"})
    return dict(
        title=f"Scoring the {'random words' if w.group == 'random' else w.group}",
        added=ADDED,
        ranked={CONFIG.primary: CONFIG.measure},
        **RUN,
        **limits,
    )


rule score:
    """Measure the change of the targets, or of the random words, which need no senses."""
    input:
        uses=lambda w: expand(USES, shard=GROUPS[w.group]),
        vectors=lambda w: expand(
            rules.vectors.output, model=PLAN.model_names, shard=GROUPS[w.group]
        ),
        senses=lambda w: of_all_shards(rules.cluster.output) if w.group == "targets" else [],
        targets=lambda w: ["results/work/scores/targets.parquet"] if w.group == "random" else [],
    output:
        "results/work/scores/{group}.parquet",
    log:
        "results/logs/score/{group}.log",
    threads: 1
    resources:
        **needs("score"),
    params:
        settings("score", score_settings),
    shell:
        step("score", "uses", "vectors", "senses", "targets")


def assess_settings(w):
    return dict(
        title=title("Testing", w),
        periods=list(PLAN.periods),
        measure=CONFIG.measure,
        added=ADDED,
        testable=CONFIG.is_testable,
        min_uses=CONFIG.change.min_uses,
        language=CONFIG.language,
        seed=CONFIG.seed,
        options=dict(targets=1000 * (len(CONFIG.targets) // 1000 + 1)),
    )


rule assess:
    """Give each target a p, a standard error, its warnings and its likeliest time of change."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
        senses=rules.cluster.output if CONFIG.measure in SENSE_MEASURES else [],
        discovered=DISCOVERED,
    output:
        directory("results/work/assessed/{model}/{shard}"),
    log:
        "results/logs/assess/{model}-{shard}.log",
    threads: 1
    resources:
        **needs("assess"),
    params:
        settings("assess", assess_settings),
    shell:
        step("assess", "uses", "vectors", "senses", "discovered")


ASSESSED = of_all_shards(rules.assess.output, [safe_name(CONFIG.primary)])


def decide_settings(w):
    verdict = dict(
        model=CONFIG.primary, measure=CONFIG.measure, decides=CONFIG.verdict == "significance"
    )
    verdict |= CONFIG.change.model_dump(include={"fdr", "percentile"})
    pairs = len(period_pairs(PLAN.periods))
    return dict(
        title="Deciding what changed", deviations=CONFIG.deviations, verdict=verdict, pairs=pairs
    )


rule decide:
    """Set the thresholds and the false discovery rates, which depend on all words."""
    input:
        scores=expand(rules.score.output, group=[name for name in GROUPS if GROUPS[name]]),
        assessed=ASSESSED,
        discovered=DISCOVERED,
    output:
        "results/work/scores.parquet",
    log:
        "results/logs/decide/decide.log",
    localrule: True
    threads: 1
    resources:
        **needs("decide"),
    params:
        settings("decide", decide_settings),
    shell:
        step("decide", "scores", "assessed", "discovered")
