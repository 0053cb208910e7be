# In: the sentences of `data`, or its ready-made uses. Out: a file of uses for each target.


DATA = [] if CONFIG.ready_made else corpus("data")
USES = work("uses/{shard}")
ALL_USES = expand(USES, shard=PLAN.shards)


rule condition:
    """Compare the periods' text, and count what was repaired in it."""
    input:
        corpus=DATA,
    output:
        work("condition"),
    log:
        "results/logs/condition/condition.log",
    group:
        batch("condition")
    conda:
        ENVIRONMENT
    resources:
        **needs("condition"),
    params:
        settings("condition"),
    shell:
        step("corpus")


CONDITION = rules.condition.output if DATA else []


rule uses:
    """Sample each target's uses, and make the planted words."""
    input:
        corpus=DATA,
        discovered=DISCOVERED,
    output:
        work(r"uses/{shard,\d+}"),
    log:
        "results/logs/uses/{shard}.log",
    group:
        batch("uses")
    conda:
        ENVIRONMENT
    resources:
        **needs("uses"),
    params:
        settings("uses"),
    shell:
        step("corpus", "discovered")


rule text_sample:
    """Draw uses of random words, whose vectors are the yardstick for standardising."""
    input:
        corpus=corpus("data"),
    output:
        work("uses/sample"),
    log:
        "results/logs/text_sample/sample.log",
    group:
        batch("text_sample")
    conda:
        ENVIRONMENT
    resources:
        **needs("text_sample"),
    params:
        settings("text_sample"),
    shell:
        step("corpus")
