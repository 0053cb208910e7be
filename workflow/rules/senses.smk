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


rule describe:
    """Give each sense its typical uses, collocates, sub-senses and, in English, a definition."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
        senses=SENSES,
        labelled=rules.follow.input.labelled if PLAN.labels else [],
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
        step("uses", "vectors", "senses", "labelled", "trained")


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
