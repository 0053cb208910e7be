# In: the reference corpus, or a vector file. Out: a vector for each word.


rule vocabulary:
    """Rank the forms or lemmas by frequency, and write the corpus as their ranks."""
    input:
        corpus=corpus(PLAN.reference),
    output:
        work("vocabulary/{level}"),
    log:
        "results/logs/vocabulary/{level}.log",
    group:
        batch("vocabulary")
    conda:
        ENVIRONMENT
    resources:
        **needs("vocabulary"),
    params:
        settings("vocabulary"),
    shell:
        step("corpus")


rule cooccurrence:
    """Count some blocks of rows. Models that count alike share them."""
    input:
        vocabulary=rules.vocabulary.output,
    output:
        work("counts/{level}-window{window}-top{top}-min{min}/{job}"),
    log:
        "results/logs/cooccurrence/{level}-window{window}-top{top}-min{min}-{job}.log",
    group:
        batch("cooccurrence")
    conda:
        ENVIRONMENT
    threads: max(1, DRIVER.cores // CONFIG.compute.count_jobs)
    resources:
        **needs("cooccurrence"),
    params:
        settings("cooccurrence"),
    shell:
        step("vocabulary")


rule svd:
    """Stream the counts, weight them by PPMI, and reduce them."""
    input:
        counts=counts_of,
        vocabulary=vocabulary_of,
    output:
        work("svd/{model}"),
    log:
        "results/logs/svd/{model}.log",
    group:
        batch("svd")
    conda:
        ENVIRONMENT
    threads: lambda w: lanczos_width(PLAN.model(w.model).dimensions) // LANES
    resources:
        **needs("svd"),
    params:
        settings("svd"),
    shell:
        step("counts", "vocabulary")


rule word2vec:
    """Train word2vec on the reference corpus."""
    input:
        vocabulary=vocabulary_of,
    output:
        work("word2vec/{model}"),
    log:
        "results/logs/word2vec/{model}.log",
    priority: 1  # It is long, and the small jobs can run beside it.
    group:
        batch("word2vec")
    conda:
        ENVIRONMENT
    threads: lambda w: PLAN.model(w.model).workers
    resources:
        **needs("word2vec"),
    params:
        settings("word2vec"),
    shell:
        step("vocabulary")


rule vector_file:
    """Convert a file of word vectors once, so that jobs can memory-map it."""
    output:
        work("vector_file/{model}"),
    log:
        "results/logs/vector_file/{model}.log",
    priority: 2  # A broken file should stop the run early.
    group:
        batch("vector_file")
    conda:
        ENVIRONMENT
    resources:
        **needs("vector_file"),
    params:
        settings("vector_file"),
    shell:
        step()


rule aligned:
    """Train skip-gram on each period of the data, and turn each space onto the one before."""
    input:
        corpus=corpus("data"),
    output:
        work("aligned/{model}"),
    log:
        "results/logs/aligned/{model}.log",
    priority: 1
    group:
        batch("aligned")
    conda:
        ENVIRONMENT
    resources:
        **needs("aligned"),
    params:
        settings("aligned"),
    shell:
        step("corpus")
