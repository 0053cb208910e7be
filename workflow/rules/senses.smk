"""In: uses and vectors. Out: a file of senses for each model and target."""


def cluster_settings(w):
    return dict(
        title=title("Clustering", w), max_senses=CONFIG.clustering.max_senses, seed=CONFIG.seed
    )


rule cluster:
    """Group each target's uses into senses."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
    output:
        directory("results/work/senses/{model}/{shard}"),
    params:
        settings("cluster", cluster_settings),
    threads: 1
    resources:
        **needs("cluster"),
    log:
        "results/logs/cluster/{model}-{shard}.log",
    shell:
        step("cluster", "uses", "vectors")


rule cluster_runs:
    """Cluster each pseudoword several times, into its true number of senses."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
    output:
        directory("results/work/runs/{model}/{shard}"),
    params:
        settings(
            "cluster_runs",
            lambda w: dict(title=title("Clustering", w), runs=CONFIG.pseudowords.runs, seed=CONFIG.seed),
        ),
    threads: 1
    resources:
        **needs("cluster_runs"),
    log:
        "results/logs/cluster_runs/{model}-{shard}.log",
    shell:
        step("cluster_runs", "uses", "vectors")
