# In: uses, and type vectors or a transformer. Out: a file of vectors for each model and target.


def layers_of(model):
    return getattr(model, "layers", [])


def layers_folder(model):
    return "-".join(map(str, layers_of(model)))


def embed_settings(w):
    (model, checkpoint), names = PLAN.encoder(w.encoder), PLAN.encoders[w.encoder]
    adapter = given_adapter(names[0])
    return dict(
        title=title(f"Embedding for {', '.join(names)}", w),
        kind=model.kind,
        revision=checkpoint.revision,
        adapter=list(PLAN.checksums_of(adapter).values()),
        view=model.view,
        precision=CONFIG.compute.precision,
        options=dict(
            folder=checkpoint.folder,
            files=adapter,
            checksums=PLAN.checksums_of(checkpoint.files + adapter),
            device=CONFIG.compute.device,
            layer_sets={
                layers_folder(model): layers_of(model) for model in map(CONFIG.models.get, names)
            },
        ),
    )


def trained_weights(w):
    name = PLAN.encoders[w.encoder][0]
    return rules.adapt.output if name in PLAN.adaptations else trained_adapter(name)


rule embed:
    """Pass a shard through one transformer in one view, for every layer set asked of them."""
    input:
        uses=USES,
        trained=trained_weights,
    output:
        directory("results/work/embedded/{encoder}/{shard}"),
    log:
        "results/logs/embed/{encoder}-{shard}.log",
    threads: ALL_CORES
    resources:
        **needs("embed"),
        **GPU,
    params:
        settings("embed", embed_settings),
    shell:
        step("embed", "uses", "trained")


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
    threads: 1
    resources:
        **needs("context_sums"),
    params:
        settings(
            "context_sums",
            lambda w: dict(
                title=title("Summing contexts", w),
                **keys_of(w, "kind", "unit", "context", "weighting"),
            ),
        ),
    shell:
        step("context_sums", "uses", "types", "idf")


def context_words_settings(w):
    keys = keys_of(
        w,
        "unit",
        "context",
        "window",
        "dimensions",
        "vocabulary",
        "min_count",
        "associated",
        "frequent",
    )
    return dict(
        title=title("Choosing context words", w), after=["cooccurrence"], seed=CONFIG.seed, **keys
    )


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
    threads: 1
    resources:
        **needs("context_words"),
    params:
        settings("context_words", context_words_settings),
    shell:
        step("context_words", "uses", "counts", "vocabulary")


rule second_order:
    """Average the vectors of the context words around each use."""
    input:
        uses=USES,
        types=rules.context_words.output,
    output:
        directory("results/work/second_order/{model}/{shard}"),
    log:
        "results/logs/second_order/{model}-{shard}.log",
    threads: 1
    resources:
        **needs("second_order"),
    params:
        settings(
            "second_order",
            lambda w: dict(
                title=title("Random indexing", w),
                seed=CONFIG.seed,
                **keys_of(w, "unit", "context"),
            ),
        ),
    shell:
        step("second_order", "uses", "types")


def period_vectors_settings(w):
    return dict(
        title=title("Looking words up", w), periods=list(PLAN.periods), **keys_of(w, "dimensions")
    )


rule period_vectors:
    """Give each use its word's vector in its period, so that it is scored like any other."""
    input:
        uses=USES,
        types=rules.aligned.output,
    output:
        directory("results/work/period_vectors/{model}/{shard}"),
    log:
        "results/logs/period_vectors/{model}-{shard}.log",
    threads: 1
    resources:
        **needs("period_vectors"),
    params:
        settings("period_vectors", period_vectors_settings),
    shell:
        step("period_vectors", "uses", "types")


def plugin_settings(w):
    model = PLAN.model(w.model)
    return dict(
        title=title("Embedding", w),
        plugin=plugins.fingerprint("models", model.name),
        arguments=model.options,
        **keys_of(w, "name", "view"),
    )


rule plugin_vectors:
    """Pass a shard through a model that another package adds."""
    input:
        uses=USES,
    output:
        directory("results/work/plugin_vectors/{model}/{shard}"),
    log:
        "results/logs/plugin_vectors/{model}-{shard}.log",
    threads: ALL_CORES
    resources:
        **needs("plugin_vectors"),
        **GPU,
    params:
        settings("plugin_vectors", plugin_settings),
    shell:
        step("plugin_vectors", "uses")


rule concatenate:
    """Join other models' vectors."""
    input:
        parts=lambda w: expand(
            rules.vectors.output, model=map(safe_name, PLAN.model(w.model).parts), shard=w.shard
        ),
    output:
        directory("results/work/joined/{model}/{shard}"),
    log:
        "results/logs/concatenate/{model}-{shard}.log",
    threads: 1
    resources:
        **needs("concatenate"),
    params:
        settings(
            "concatenate",
            lambda w: dict(
                title=title("Joining", w), options=keys_of(w, "parts"), **keys_of(w, "normalize")
            ),
        ),
    shell:
        step("concatenate", "parts")


def raw_vectors(model, shard):
    kind = PLAN.model(model).kind
    if PLAN.model_names[model] in PLAN.checkpoints:
        return expand(rules.embed.output, encoder=PLAN.encoder_of(model), shard=shard)
    maker = dict(
        random_indexing=rules.second_order,
        procrustes=rules.period_vectors,
        concatenation=rules.concatenate,
        plugin=rules.plugin_vectors,
    )
    return expand(maker.get(kind, rules.context_sums).output, model=model, shard=shard)


def vectors_settings(w):
    model = PLAN.model(w.model)
    return dict(
        title=title("Vectors", w),
        options=dict(subfolder=layers_folder(model), standardize=model.standardize),
    )


rule vectors:
    """Gather one model's vectors, standardised if it says so."""
    input:
        raw=lambda w: raw_vectors(w.model, w.shard),
        sample=lambda w: raw_vectors(w.model, "sample") if PLAN.model(w.model).standardize else [],
    output:
        directory("results/work/vectors/{model}/{shard}"),
    log:
        "results/logs/vectors/{model}-{shard}.log",
    localrule: True
    threads: 1
    resources:
        **needs("vectors"),
    params:
        settings("vectors", vectors_settings),
    shell:
        step("vectors", "raw", "sample")
