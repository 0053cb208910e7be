# In: every shard's uses, vectors and senses. Out: one table of scores and verdicts.


GROUPS = dict(targets=list(PLAN.shards), random=PLAN.random_shards)
MODELS = dict(targets=CONFIG.models, random=PLAN.models_with("binary"))
OTHERS = [name for name in PLAN.models_with("senses") if name != CONFIG.primary]
SCORED_SENSES = of_all(SENSES, PRIMARY) + of_all(rules.cluster.output, OTHERS)


rule score:
    """Measure the change of the targets, or of the random words, which need no senses."""
    input:
        uses=lambda w: expand(USES, shard=GROUPS[w.group]),
        vectors=lambda w: of_all(rules.vectors.output, MODELS[w.group], GROUPS[w.group]),
        senses=lambda w: SCORED_SENSES if w.group == "targets" else [],
        targets=lambda w: [work("scores/targets")] if w.group == "random" else [],
    output:
        work("scores/{group}"),
    log:
        "results/logs/score/{group}.log",
    group:
        batch("score")
    conda:
        ENVIRONMENT
    resources:
        **needs("score"),
    params:
        settings("score"),
    shell:
        step("uses", "vectors", "senses", "targets")


rule assess:
    """Give each target a p, a standard error, its warnings and the senses that moved."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
        senses=SENSES,
        discovered=DISCOVERED,
    output:
        work("assessed/{model}/{shard}"),
    log:
        "results/logs/assess/{model}-{shard}.log",
    group:
        batch("assess")
    conda:
        ENVIRONMENT
    resources:
        **needs("assess"),
    params:
        settings("assess"),
    shell:
        step("uses", "vectors", "senses", "discovered")


rule decide:
    """Set the thresholds and the false discovery rates, which depend on all words."""
    input:
        assessed=of_all(rules.assess.output, PRIMARY),
        scores=expand(rules.score.output, group=[name for name in GROUPS if GROUPS[name]]),
        discovered=DISCOVERED,
        condition=CONDITION,
    output:
        work("decided"),
    log:
        "results/logs/decide/decide.log",
    group:
        batch("decide")
    conda:
        ENVIRONMENT
    resources:
        **needs("decide"),
    params:
        settings("decide"),
    shell:
        step("assessed", "scores", "discovered", "condition")
