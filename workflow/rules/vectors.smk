"""In: uses, and type vectors or a transformer. Out: a file of vectors for each model and target."""


def layers_folder(model):
    return "-".join(map(str, model.layers))


def embed_settings(w):
    models, checkpoints = zip(*PLAN.encoders[w.encoder])
    return dict(
        title=title(f"Embedding with {checkpoints[0].name} on {models[0].view}", w),
        revision=checkpoints[0].revision,
        view=models[0].view,
        precision=CONFIG.compute.precision,
        options=dict(
            folder=checkpoints[0].folder,
            checksums=PLAN.checksums_of(checkpoints[0].files),
            device=CONFIG.compute.device,
            layer_sets={layers_folder(model): model.layers for model in models},
        ),
    )


rule embed:
    """Pass a shard through one transformer in one view, for every layer set asked of them."""
    input:
        uses=USES,
    output:
        directory("results/work/embedded/{encoder}/{shard}"),
    params:
        settings("embed", embed_settings),
    threads: ALL_CORES
    resources:
        **needs("embed"),
        **GPU,
    log:
        "results/logs/embed/{encoder}-{shard}.log",
    shell:
        step("embed", "uses")


rule context_sums:
    """Sum the type vectors around each use."""
    input:
        uses=USES,
        types=type_vectors_of,
        idf=lambda w: vocabulary_of(w) if PLAN.model(w.model).weighting == "idf" else [],
    output:
        directory("results/work/context_sums/{model}/{shard}"),
    params:
        settings(
            "context_sums",
            lambda w: dict(title=title("Summing contexts", w), **keys_of(w, "kind", "unit", "context", "weighting")),
        ),
    threads: 1
    resources:
        **needs("context_sums"),
    log:
        "results/logs/context_sums/{model}-{shard}.log",
    shell:
        step("context_sums", "uses", "types", "idf")


def raw_vectors(model, shard):
    if PLAN.model(model).kind == "transformer":
        return expand(rules.embed.output, encoder=PLAN.encoder_of(model), shard=shard)
    return expand(rules.context_sums.output, model=model, shard=shard)


def vectors_settings(w):
    model = PLAN.model(w.model)
    subfolder = layers_folder(model) if model.kind == "transformer" else ""
    return dict(title=title("Vectors", w), options=dict(subfolder=subfolder, standardize=model.standardize))


rule vectors:
    """Gather one model's vectors, standardised if it says so."""
    input:
        raw=lambda w: raw_vectors(w.model, w.shard),
        sample=lambda w: raw_vectors(w.model, "sample") if PLAN.model(w.model).standardize else [],
    output:
        directory("results/work/vectors/{model}/{shard}"),
    params:
        settings("vectors", vectors_settings),
    threads: 1
    resources:
        **needs("vectors"),
    localrule: True
    log:
        "results/logs/vectors/{model}-{shard}.log",
    shell:
        step("vectors", "raw", "sample")
