# In: uses and vectors. Out: a file of senses for each model and target.


def cluster_settings(w):
    limits = CONFIG.clustering.model_dump(include={"max_senses", "cut"})
    return dict(title=title("Clustering", w), **limits, seed=CONFIG.seed)


rule cluster:
    """Group each target's uses into senses."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
    output:
        directory("results/work/senses/{model}/{shard}"),
    log:
        "results/logs/cluster/{model}-{shard}.log",
    threads: 1
    resources:
        **needs("cluster"),
    params:
        settings("cluster", cluster_settings),
    shell:
        step("cluster", "uses", "vectors")


def describe_settings(w):
    given = dict(
        title=title("Describing senses", w),
        clustering=CONFIG.clustering.method,
        periods=list(PLAN.periods),
        language=CONFIG.language,
        dictionary=[],
    )
    if not (needed := PLAN.sense_models.get(CONFIG.primary)) or not needed.guesses:
        return given
    wordnet, definer, adapter = (
        needed.corpora["wordnet"],
        needed.definer,
        given_adapter(CONFIG.primary),
    )
    checksums = PLAN.checksums_of(wordnet + definer.files + adapter)
    options = dict(path=wordnet[0], folder=definer.folder, files=adapter, checksums=checksums)
    options["pos"] = {target.name: target.pos for target in CONFIG.targets if target.pos}
    return given | dict(dictionary=[definer.revision, *checksums.values()], options=options)


rule describe:
    """Give each sense its typical uses, its context words and, in English, a definition."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
        senses=rules.cluster.output,
        trained=trained_adapter(CONFIG.primary),
    output:
        directory("results/work/described/{model}/{shard}"),
    log:
        "results/logs/describe/{model}-{shard}.log",
    threads: 1
    resources:
        **needs("describe"),
    params:
        settings("describe", describe_settings),
    shell:
        step("describe", "uses", "vectors", "senses", "trained")


rule cluster_runs:
    """Cluster each pseudoword several times, into its true number of senses."""
    input:
        uses=USES,
        vectors=rules.vectors.output,
    output:
        directory("results/work/runs/{model}/{shard}"),
    log:
        "results/logs/cluster_runs/{model}-{shard}.log",
    threads: 1
    resources:
        **needs("cluster_runs"),
    params:
        settings(
            "cluster_runs",
            lambda w: dict(
                title=title("Clustering", w), runs=CONFIG.pseudowords.runs, seed=CONFIG.seed
            ),
        ),
    shell:
        step("cluster_runs", "uses", "vectors")
