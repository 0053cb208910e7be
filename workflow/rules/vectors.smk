# In: uses, and type vectors or a transformer. Out: a file of vectors for each model and target.


rule embed:
    """Pass a shard through one transformer in one view, for every layer set asked of them."""
    input:
        uses=USES,
        trained=trained_weights,
    output:
        work("embedded/{encoder}/{shard}"),
    log:
        "results/logs/embed/{encoder}-{shard}.log",
    group:
        batch("embed")
    conda:
        ENVIRONMENT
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
        work("context_sums/{model}/{shard}"),
    log:
        "results/logs/context_sums/{model}-{shard}.log",
    group:
        batch("context_sums")
    conda:
        ENVIRONMENT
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
        work("context_words/{model}"),
    log:
        "results/logs/context_words/{model}.log",
    group:
        batch("context_words")
    conda:
        ENVIRONMENT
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
        work("second_order/{model}/{shard}"),
    log:
        "results/logs/second_order/{model}-{shard}.log",
    group:
        batch("second_order")
    conda:
        ENVIRONMENT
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
        work("period_vectors/{model}/{shard}"),
    log:
        "results/logs/period_vectors/{model}-{shard}.log",
    group:
        batch("period_vectors")
    conda:
        ENVIRONMENT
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
        work("plugin_vectors/{model}/{shard}"),
    log:
        "results/logs/plugin_vectors/{model}-{shard}.log",
    group:
        batch("plugin_vectors")
    conda:
        ENVIRONMENT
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
        uses=USES,
        vectors=lambda w: of_all(rules.vectors.output, PLAN.model(w.model).parts, w.shard),
    output:
        work("joined/{model}/{shard}"),
    log:
        "results/logs/concatenate/{model}-{shard}.log",
    group:
        batch("concatenate")
    conda:
        ENVIRONMENT
    resources:
        **needs("concatenate"),
    params:
        settings("concatenate"),
    shell:
        step("uses", "vectors")


rule vectors:
    """Gather one model's vectors, standardised if it says so."""
    input:
        uses=USES,
        vectors=lambda w: raw_vectors(w.model, w.shard),
        sample=lambda w: raw_vectors(w.model, "sample") if PLAN.model(w.model).standardizes else [],
        labelled=lambda w: work(f"uses/labelled{w.shard}") if PLAN.excludes(w.shard) else [],
    output:
        work("vectors/{model}/{shard}"),
    log:
        "results/logs/vectors/{model}-{shard}.log",
    group:
        batch("vectors")
    conda:
        ENVIRONMENT
    resources:
        **needs("vectors"),
    params:
        settings("vectors"),
    shell:
        step("uses", "vectors", "sample", "labelled")
