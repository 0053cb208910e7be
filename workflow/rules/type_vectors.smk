# In: the reference corpus, or a vector file. Out: a vector for each word.

from sensedrift.type_vectors.lanes import LANES, lanczos_width

COUNT_JOBS = range(CONFIG.compute.count_jobs)


rule vocabulary:
    """Rank the forms or lemmas by frequency, and write the corpus as their ranks."""
    input:
        corpus=corpus(PLAN.reference),
    output:
        directory("results/work/vocabulary/{unit}"),
    log:
        "results/logs/vocabulary/{unit}.log",
    threads: 1
    resources:
        **needs("vocabulary"),
    params:
        settings("vocabulary", lambda w: dict(title=f"Listing {w.unit}s", unit=w.unit)),
    shell:
        step("vocabulary", "corpus")


def vocabulary_of(wildcards):
    return expand(rules.vocabulary.output, unit=PLAN.model(wildcards.model).unit)


def count_settings(w):
    return dict(
        title="Counting co-occurrences",
        window=int(w.window),
        vocabulary=int(w.top),
        min_count=int(w.min),
        memory_mb=CONFIG.compute.memory_mb,
        job=int(w.job),
        jobs=len(COUNT_JOBS),
    )


rule cooccurrence:
    """Count some blocks of rows. Models that count alike share them."""
    input:
        vocabulary=rules.vocabulary.output,
    output:
        directory("results/work/counts/{unit}-window{window}-top{top}-min{min}/{job}"),
    log:
        "results/logs/cooccurrence/{unit}-window{window}-top{top}-min{min}-{job}.log",
    threads: max(1, ALL_CORES // len(COUNT_JOBS))
    resources:
        **needs("cooccurrence"),
    params:
        settings("cooccurrence", count_settings),
    shell:
        step("cooccurrence", "vocabulary")


def counts_of(wildcards):
    keys = keys_of(wildcards, "unit", "window")
    model = PLAN.model(wildcards.model)
    return expand(
        rules.cooccurrence.output, **keys, top=model.vocabulary, min=model.min_count, job=COUNT_JOBS
    )


rule ppmi:
    """Weight one counting job's blocks."""
    input:
        counts=counts_of,
    output:
        directory("results/work/ppmi/{model}/{job}"),
    log:
        "results/logs/ppmi/{model}-{job}.log",
    threads: 1
    resources:
        **needs("ppmi"),
    params:
        settings(
            "ppmi", lambda w: dict(title=title("PPMI", w), job=int(w.job), **keys_of(w, "alpha"))
        ),
    shell:
        step("ppmi", "counts")


def svd_settings(w):
    keys = keys_of(w, "dimensions", "gamma", "vocabulary", "min_count", "window", "alpha")
    return dict(title=title("SVD", w), after=["cooccurrence", "ppmi"], seed=CONFIG.seed, **keys)


rule svd:
    """Reduce the PPMI matrix, streaming its blocks."""
    input:
        ppmi=expand(rules.ppmi.output, job=COUNT_JOBS, allow_missing=True),
        vocabulary=vocabulary_of,
    output:
        directory("results/work/svd/{model}"),
    log:
        "results/logs/svd/{model}.log",
    threads: lambda w: lanczos_width(PLAN.model(w.model).dimensions) // LANES
    resources:
        **needs("svd"),
    params:
        settings("svd", svd_settings),
    shell:
        step("svd", "ppmi", "vocabulary")


def word2vec_settings(w):
    keys = keys_of(w, "dimensions", "window", "epochs", "workers", "vocabulary", "min_count")
    return dict(title=title("Training", w), seed=CONFIG.seed, **keys)


rule word2vec:
    """Train word2vec on the reference corpus."""
    input:
        vocabulary=vocabulary_of,
    output:
        directory("results/work/word2vec/{model}"),
    log:
        "results/logs/word2vec/{model}.log",
    priority: 1  # It is long, and the small jobs can run beside it.
    threads: lambda w: PLAN.model(w.model).workers
    resources:
        **needs("word2vec"),
    params:
        settings("word2vec", word2vec_settings),
    shell:
        step("word2vec", "vocabulary")


def vector_file_settings(w):
    path = PLAN.model(w.model).path
    return dict(
        title=title("Converting the vector file", w),
        file=[path.suffixes, PLAN.checksums[str(path)]],
        decoding=keys_of(w, "encoding", "unicode_errors"),
        options=dict(path=path, checksums=PLAN.checksums_of([path])),
    )


rule vector_file:
    """Convert a file of word vectors once, so that jobs can memory-map it."""
    input:
        ADOPTED,
    output:
        directory("results/work/vector_file/{model}"),
    log:
        "results/logs/vector_file/{model}.log",
    priority: 2  # A broken file should stop the run early.
    threads: 1
    resources:
        **needs("vector_file"),
    params:
        settings("vector_file", vector_file_settings),
    shell:
        step("vector_file")


def type_vectors_of(wildcards):
    model = PLAN.model(wildcards.model)
    if model.kind == "ppmi_svd":
        return rules.svd.output
    if not model.path:
        return rules.word2vec.output
    # Models that read a file alike share the first one's copy.
    keys = {"path", "encoding", "unicode_errors"}
    alike = (
        name
        for name in PLAN.model_names
        if PLAN.model(name).model_dump(include=keys) == model.model_dump(include=keys)
    )
    return expand(rules.vector_file.output, model=next(alike))


def aligned_settings(w):
    keys = keys_of(w, "dimensions", "window", "epochs", "vocabulary", "min_count")
    periods = list(PLAN.periods.items())
    return dict(
        title=title("Training each period", w),
        periods=periods,
        skip_gram=keys | dict(seed=CONFIG.seed),
    )


rule aligned:
    """Train skip-gram on each period of the data, and turn each space onto the one before."""
    input:
        corpus=corpus("data"),
    output:
        directory("results/work/aligned/{model}"),
    log:
        "results/logs/aligned/{model}.log",
    priority: 1
    threads: 1
    resources:
        **needs("aligned"),
    params:
        settings("aligned", aligned_settings),
    shell:
        step("aligned", "corpus")
