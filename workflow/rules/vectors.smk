# In: uses, and type vectors or a transformer. Out: a file of vectors for each model and target.


rule embed:
    """Pass a shard through one transformer in one view, for every layer set asked of them."""
    input:
        uses=USES,
        trained=trained_weights,
    output:
        directory("results/work/embedded/{encoder}/{shard}"),
    log:
        "results/logs/embed/{encoder}-{shard}.log",
    threads: DRIVER.cores
    resources:
        **needs("embed", gpu=True),
    params:
        settings("embed"),
    shell:
        step("uses", "trained")


rule context_sums:
    """Sum the type vectors around each use."""
    input:
        uses=USES,
        types=type_vectors_of,
        idf=lambda w: vocabulary_of(w) if PLAN.model(w.model).weighting == "idf" else [],
    output:
        directory("results/work/context_sums/{model}/{shard}"),
    log:
        "results/logs/context_sums/{model}-{shard}.log",
    resources:
        **needs("context_sums"),
    params:
        settings("context_sums"),
    shell:
        step("uses", "types", "idf")


rule context_words:
    """Choose the words that describe the targets' uses, and give each its neighbours' mean."""
    input:
        uses=lambda w: ALL_USES if PLAN.model(w.model).associated else [],
        counts=counts_of,
        vocabulary=vocabulary_of,
    output:
        directory("results/work/context_words/{model}"),
    log:
        "results/logs/context_words/{model}.log",
    resources:
        **needs("context_words"),
    params:
        settings("context_words"),
    shell:
        step("uses", "counts", "vocabulary")


rule second_order:
    """Average the vectors of the context words around each use."""
    input:
        uses=USES,
        types=rules.context_words.output,
    output:
        directory("results/work/second_order/{model}/{shard}"),
    log:
        "results/logs/second_order/{model}-{shard}.log",
    resources:
        **needs("second_order"),
    params:
        settings("second_order"),
    shell:
        step("uses", "types")


rule period_vectors:
    """Give each use its word's vector in its period, so that it is scored like any other."""
    input:
        uses=USES,
        types=rules.aligned.output,
    output:
        directory("results/work/period_vectors/{model}/{shard}"),
    log:
        "results/logs/period_vectors/{model}-{shard}.log",
    resources:
        **needs("period_vectors"),
    params:
        settings("period_vectors"),
    shell:
        step("uses", "types")


rule plugin_vectors:
    """Pass a shard through a model that needs nothing but the uses' text."""
    input:
        uses=USES,
    output:
        directory("results/work/plugin_vectors/{model}/{shard}"),
    log:
        "results/logs/plugin_vectors/{model}-{shard}.log",
    threads: DRIVER.cores
    resources:
        **needs("plugin_vectors", gpu=True),
    params:
        settings("plugin_vectors"),
    shell:
        step("uses")


rule concatenate:
    """Join other models' vectors."""
    input:
        parts=lambda w: of_all(rules.vectors.output, PLAN.model(w.model).parts, w.shard),
    output:
        directory("results/work/joined/{model}/{shard}"),
    log:
        "results/logs/concatenate/{model}-{shard}.log",
    resources:
        **needs("concatenate"),
    params:
        settings("concatenate"),
    shell:
        step("parts")


rule vectors:
    """Gather one model's vectors, standardised if it says so."""
    input:
        raw=lambda w: raw_vectors(w.model, w.shard),
        sample=lambda w: raw_vectors(w.model, "sample") if PLAN.model(w.model).standardizes else [],
        labelled=lambda w: f"results/work/uses/labelled{w.shard}" if PLAN.excludes(w.shard) else [],
    output:
        directory("results/work/vectors/{model}/{shard}"),
    log:
        "results/logs/vectors/{model}-{shard}.log",
    resources:
        **needs("vectors"),
    params:
        settings("vectors"),
    shell:
        step("raw", "sample", "labelled")
