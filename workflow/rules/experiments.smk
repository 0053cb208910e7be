# In: uses, vectors, senses and scores. Out: a table and a page for each experiment.
#
# Each experiment is a rule by its own name, and asks for no more than it reads.

EXPERIMENT_INPUTS = ["uses", "senses", "merged", "runs", "vectors", "scores", "adapted"]

for experiment in [name for name in get_args(Experiment) if name != "compounds"]:

    rule:
        name:
            experiment
        input:
            **experiment_inputs(experiment),
        output:
            work(f"experiments/{experiment}"),
            table(f"experiments/{experiment}"),
            update(f"results/experiments/{experiment}.html"),
            [table("experiments/pseudowords_by_pair")] * (experiment == "pseudowords"),
        log:
            f"results/logs/experiment/{experiment}.log",
        group:
            batch("experiment", name=experiment)
        conda:
            ENVIRONMENT
        resources:
            **needs("experiment"),
        params:
            settings("experiment", name=experiment),
        shell:
            step(*EXPERIMENT_INPUTS)
