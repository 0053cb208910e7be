# In: uses, vectors, senses and scores. Out: a table and a page for each experiment.
#
# Each experiment is a rule by its own name, and asks for no more than it reads.

from typing import get_args

from sensedrift.config.experiments import Experiment

EXPERIMENT_INPUTS = ["uses", "senses", "merged", "runs", "vectors", "scores", "adapted"]


def of_pseudowords(output, models):
    chosen = [safe_name(name) for name in models if name in CONFIG.pseudoword_models]
    return expand(output, model=chosen, shard=PLAN.pseudoword_shards)


def experiment_inputs(name):
    models = list(CONFIG.main_models)
    if name == "layers":
        models = list(CONFIG.layers.variants) if CONFIG.layers else []
    elif name == "plots":
        models = sorted({plot.model or CONFIG.primary for plot in CONFIG.plots})
    senses = dict(uses=ALL_USES, senses=of_all_shards(rules.cluster.output, map(safe_name, models)))
    runs = of_pseudowords(rules.cluster_runs.output, models)
    merged = dict(merged=expand(USES, shard=PLAN.pseudoword_shards), runs=runs)
    graded = dict(scores=expand(rules.score.output, group="targets"))
    vectors = of_all_shards(rules.vectors.output, map(safe_name, models))
    if name == "plots" and any("/" in plot.target for plot in CONFIG.plots):
        senses |= merged
        vectors += of_pseudowords(rules.vectors.output, models)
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


def experiment_settings(name):
    title = f"Experiment: {name.replace('_', ' ')}"
    return lambda w: dict(title=title, name=name, plan=PLAN_FILE, templates=templates_digest())


for experiment in [name for name in get_args(Experiment) if name != "compounds"]:

    rule:
        name:
            experiment
        input:
            REPAIRED,
            **experiment_inputs(experiment),
        output:
            f"results/experiments/{experiment}.tsv",
            f"results/experiments/{experiment}.html",
            ["results/experiments/pseudowords_by_pair.tsv"] * (experiment == "pseudowords"),
        log:
            f"results/logs/experiment/{experiment}.log",
        threads: 1
        resources:
            **needs("experiment"),
        params:
            settings("experiment", experiment_settings(experiment)),
        shell:
            step("experiment", *EXPERIMENT_INPUTS)
