# In: uses, vectors and the user's labels. Out: a file of senses for each model and target.


rule cluster:
    """Group each target's uses into senses."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
    output:
        work("senses/{model}/{shard}"),
    log:
        "results/logs/cluster/{model}-{shard}.log",
    group:
        batch("cluster")
    conda:
        ENVIRONMENT
    resources:
        **needs("cluster"),
    params:
        settings("cluster"),
    shell:
        step("uses", "vectors")


rule label_uses:
    """Find what the user's table of senses names. Its new text then goes through the models."""
    input:
        uses=work("uses/{number}"),
        corpus=DATA,
    output:
        work(r"uses/labelled{number,\d+}"),
    log:
        "results/logs/label_uses/{number}.log",
    group:
        batch("label_uses")
    conda:
        ENVIRONMENT
    resources:
        **needs("label_uses"),
    params:
        settings("label_uses"),
    shell:
        step("uses", "corpus")


rule follow:
    """Correct the senses by the user's acts."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
        senses=rules.cluster.output,
        labelled=work("uses/labelled{shard}"),
        examples=work("vectors/{model}/labelled{shard}"),
    output:
        work("followed/{model}/{shard}"),
    log:
        "results/logs/follow/{model}-{shard}.log",
    group:
        batch("follow")
    conda:
        ENVIRONMENT
    resources:
        **needs("follow"),
    params:
        settings("follow"),
    shell:
        step("uses", "vectors", "senses", "labelled", "examples")


SENSES = rules.follow.output if PLAN.labels else rules.cluster.output  # of the primary model
LABELLED = (
    expand(rules.label_uses.output, number=PLAN.shards) + of_all(SENSES, PRIMARY)
    if PLAN.labels
    else []
)


rule common_words:
    """List the data's commonest content words."""
    input:
        corpus=DATA,
    output:
        work("common_words"),
    log:
        "results/logs/common_words/common_words.log",
    group:
        batch("common_words")
    conda:
        ENVIRONMENT
    resources:
        **needs("common_words"),
    params:
        settings("common_words"),
    shell:
        step("corpus")


rule near_words:
    """Find the words that could stand in each sense's place."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
        senses=rules.cluster.output,
        common=rules.common_words.output,
        trained=trained_adapter(CONFIG.primary),
    output:
        work("near_words/{model}/{shard}"),
    log:
        "results/logs/near_words/{model}-{shard}.log",
    group:
        batch("near_words")
    conda:
        ENVIRONMENT
    threads: DRIVER.cores
    resources:
        **needs("near_words", gpu=True),
    params:
        settings("near_words"),
    shell:
        step("uses", "vectors", "senses", "common", "trained")


rule describe:
    """Give each sense its typical uses, collocates, sub-senses and, in English, a definition."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
        senses=SENSES,
        labelled=rules.follow.input.labelled if PLAN.labels else [],
        near=rules.near_words.output if CONFIG.is_sense_tuned else [],
        trained=trained_adapter(CONFIG.primary),
    output:
        work("described/{model}/{shard}"),
    log:
        "results/logs/describe/{model}-{shard}.log",
    group:
        batch("describe")
    conda:
        ENVIRONMENT
    resources:
        **needs("describe"),
    params:
        settings("describe"),
    shell:
        step("uses", "vectors", "senses", "labelled", "near", "trained")


rule cluster_runs:
    """Cluster each pseudoword several times, into its true number of senses."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
    output:
        work("runs/{model}/{shard}"),
    log:
        "results/logs/cluster_runs/{model}-{shard}.log",
    group:
        batch("cluster_runs")
    conda:
        ENVIRONMENT
    resources:
        **needs("cluster_runs"),
    params:
        settings("cluster_runs"),
    shell:
        step("uses", "vectors")
