# In: the config, or the plan that `sensedrift run` made of it. Out: PLAN and CONFIG.

from typing import get_args

from sensedrift.naming import safe_name
from sensedrift.study.planning.sharing import first_alike
from sensedrift.engine.driving import Driver, step, work
from sensedrift.config.experiments import Experiment
from sensedrift.models.type_vectors.lanes import LANES, lanczos_width

DRIVER = Driver(workflow, config, logger)
PLAN, CONFIG = DRIVER.plan, DRIVER.plan.config
settings, needs, batch = DRIVER.settings, DRIVER.allocation.needs, DRIVER.batch
ENVIRONMENT = DRIVER.environment
PRIMARY = [CONFIG.primary]


wildcard_constraints:
    model=r"[\w-]+",
    encoder=r"[\w-]+",
    shard=r"(random|pseudo|relatives|labelled|all)?\d+|sample",
    job=r"\d+",


onsuccess:
    DRIVER.succeeded()


onerror:
    DRIVER.repeat_journal()


def table(name):
    return report(update(f"results/{name}.tsv"), category="Tables")


def corpus(key):
    return expand(rules.ingest.output, source=key, job=range(len(PLAN.file_groups[key])))


def of_all(output, models=CONFIG.models, shards=PLAN.shards):
    return expand(output, model=[safe_name(name) for name in models], shard=shards)


def vocabulary_of(w):
    return expand(rules.vocabulary.output, level=PLAN.model(w.model).level)


def counts_of(w):
    keys = PLAN.counted_by(w.model)
    return expand(rules.cooccurrence.output, **keys, job=range(CONFIG.compute.count_jobs))


def type_vectors_of(w):
    stage = PLAN.type_vector_stage(w.model)
    return expand(getattr(rules, stage).output, model=first_alike(PLAN, w.model, stage))


def trained_adapter(name):
    trains = getattr(PLAN.models[name], "train", None)
    return expand(rules.calibrate.output[0], model=safe_name(name)) if trains else []


def trained_weights(w):
    name = PLAN.encoders[w.encoder][0]
    return rules.adapt.output if name in PLAN.adaptations else trained_adapter(name)


def raw_vectors(model, shard):
    if PLAN.model(model).stage == "embed":
        return expand(rules.embed.output, encoder=PLAN.encoder_of(model), shard=shard)
    return expand(getattr(rules, PLAN.model(model).stage).output, model=model, shard=shard)


def counter_vectors(kind):
    return lambda w: of_all(rules.vectors.output, [PLAN.counter], kind + w.number)


def with_relatives(w):
    return [*PLAN.shards, *(PLAN.relative_shards if w.setting != "compounds" else [])]


def experiment_inputs(name):
    models = CONFIG.models_for(name)
    of_pseudowords = [model for model in models if model in CONFIG.pseudoword_models]
    senses = dict(uses=ALL_USES, senses=of_all(rules.cluster.output, models))
    runs = of_all(rules.cluster_runs.output, of_pseudowords, PLAN.pseudoword_shards)
    merged = dict(merged=expand(USES, shard=PLAN.pseudoword_shards), runs=runs)
    graded = dict(scores=expand(rules.score.output, group="targets"))
    vectors = of_all(rules.vectors.output, models)
    if name == "plots" and any("/" in plot.target for plot in CONFIG.plots):
        senses |= merged
        vectors += of_all(rules.vectors.output, of_pseudowords, PLAN.pseudoword_shards)
    needed = dict(
        pseudowords=merged,
        sense_clustering=senses,
        graded_change=graded,
        binary_change=dict(scores=rules.decide.output),
        thresholds=dict(scores=rules.decide.output),
        influences=senses,
        layers=senses | graded | merged,
        gold_senses=dict(uses=ALL_USES),
        plots=senses | dict(vectors=vectors),
        ratings=dict(uses=ALL_USES),
        adaptation=dict(adapted=expand(rules.adapt.output, encoder=PLAN.adaptations.values())),
    )
    return dict.fromkeys(EXPERIMENT_INPUTS, []) | needed[name]
