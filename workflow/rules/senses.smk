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
    log:
        "results/logs/cluster/{model}-{shard}.log",
    shell:
        step("cluster", "uses", "vectors")
