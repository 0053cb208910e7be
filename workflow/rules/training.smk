# In: a transformer, and the reference corpus or sense-labelled text. Out: trained weights.


def adapt_settings(w):
    model, checkpoint = PLAN.encoder(w.encoder)
    return dict(
        title=f"Adapting {checkpoint.name}",
        revision=checkpoint.revision,
        view="lemma" if model.view == "lemma" else "token",
        precision=CONFIG.compute.precision,
        seed=CONFIG.seed,
        **model.adapt.model_dump(),
        options=dict(
            folder=checkpoint.folder,
            checksums=PLAN.checksums_of(checkpoint.files),
            device=CONFIG.compute.device,
        ),
    )


rule adapt:
    """Continue masked-language training on the text, in the view that the model will read."""
    input:
        corpus=corpus(PLAN.reference),
    output:
        directory("results/work/adapted/{encoder}"),
    log:
        "results/logs/adapt/{encoder}.log",
    threads: ALL_CORES
    resources:
        **needs("adapt"),
        **GPU,
    params:
        settings("adapt", adapt_settings),
    shell:
        step("adapt", "corpus")


def sense_labels_settings(w):
    needed, uses = PLAN.sense_models[PLAN.model_names[w.model]], PLAN.model(w.model).train.uses
    own = {}
    if uses:
        source, names = uses.model_dump(exclude={"path", "paths"}), PLAN.fingerprint(
            uses, needed.own_files
        )
        own = dict(
            format=uses.format, language=CONFIG.language_settings, source=source, names=names
        )
    return dict(
        title=title("Reading SemCor and WordNet", w),
        data=list(PLAN.checksums_of(needed.files).values()),
        definer=needed.definer.revision,
        left_out=needed.left_out,
        **own,
        options=dict(
            path={name: files[0] for name, files in needed.corpora.items()},
            folder=needed.definer.folder,
            source=uses and uses.model_dump(),
            files=needed.own_files,
            checksums=PLAN.checksums_of(needed.files),
            device=CONFIG.compute.device,
        ),
    )


rule sense_labels:
    """Gather the labelled uses, and give each sense the vector of its definition."""
    input:
        ADOPTED,
    output:
        directory("results/work/sense_labels/{model}"),
    log:
        "results/logs/sense_labels/{model}.log",
    threads: ALL_CORES
    resources:
        **needs("sense_labels"),
        **GPU,
    params:
        settings("sense_labels", sense_labels_settings),
    shell:
        step("sense_labels")


def on_base(wildcards):
    """The settings of a job that loads a sense-tuned model's base."""
    base = PLAN.checkpoints[PLAN.model_names[wildcards.model]]
    options = dict(
        folder=base.folder, checksums=PLAN.checksums_of(base.files), device=CONFIG.compute.device
    )
    return dict(revision=base.revision, precision=CONFIG.compute.precision, options=options)


def tuning_keys(wildcards):
    return dict(
        seed=CONFIG.seed,
        **PLAN.model(wildcards.model).train.model_dump(include={"epochs", "rank", "learning_rate"}),
    )


def tune_settings(w):
    return dict(title=title("Training", w), **tuning_keys(w), **on_base(w))


rule tune:
    """Train an adapter and a head, so that a use's vector points at its sense's definition."""
    input:
        labels=rules.sense_labels.output,
    output:
        directory("results/work/tuned/{model}"),
    log:
        "results/logs/tune/{model}.log",
    threads: ALL_CORES
    resources:
        **needs("tune"),
        **GPU,
    params:
        settings("tune", tune_settings),
    shell:
        step("tune", "labels")


def calibrate_settings(w):
    name = PLAN.model_names[w.model]
    parts = dict(base=PLAN.checkpoints[name], definer=PLAN.sense_models[name].definer)
    releases = {
        key: dict(checkpoint=part.name, revision=part.revision) for key, part in parts.items()
    }
    return dict(title=title("Calibrating", w), training=tuning_keys(w), **releases, **on_base(w))


rule calibrate:
    """Find the distance between senses on held-out lemmas, and write the finished adapter."""
    input:
        labels=rules.sense_labels.output,
        tuned=rules.tune.output,
    output:
        directory("results/work/adapters/{model}"),
        "results/adapters/{model}.safetensors",
    log:
        "results/logs/calibrate/{model}.log",
    threads: ALL_CORES
    resources:
        **needs("calibrate"),
        **GPU,
    params:
        settings("calibrate", calibrate_settings),
    shell:
        step("calibrate", "labels", "tuned")


def given_adapter(name):
    """A model's adapter file, if it has one before the run."""
    return [found.adapter] if (found := PLAN.sense_models.get(name)) and found.adapter else []


def trained_adapter(name):
    trains = getattr(CONFIG.models[name], "train", None)
    return expand(rules.calibrate.output[0], model=safe_name(name)) if trains else []
