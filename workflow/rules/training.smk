"""In: a transformer, and the reference corpus. Out: the transformer, trained further."""


def adapt_settings(w):
    model, checkpoint = PLAN.encoders[w.encoder][0]
    return dict(
        title=f"Adapting {checkpoint.name}",
        revision=checkpoint.revision,
        view="lemma" if model.view == "lemma" else "token",
        precision=CONFIG.compute.precision,
        seed=CONFIG.seed,
        **model.adapt.model_dump(),
        options=dict(folder=checkpoint.folder, checksums=PLAN.checksums_of(checkpoint.files), device=CONFIG.compute.device),
    )


rule adapt:
    """Continue masked-language training on the text, in the view that the model will read."""
    input:
        corpus=corpus(PLAN.reference),
    output:
        directory("results/work/adapted/{encoder}"),
    params:
        settings("adapt", adapt_settings),
    threads: ALL_CORES
    resources:
        **needs("adapt"),
        **GPU,
    log:
        "results/logs/adapt/{encoder}.log",
    shell:
        step("adapt", "corpus")
