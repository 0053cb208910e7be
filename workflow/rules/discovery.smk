# In: the sentences of `data`. Out: the words that become targets, and discovery.tsv.


def rank_vocabulary_settings(w):
    return dict(
        title="Ranking the vocabulary",
        periods=list(PLAN.periods.items()),
        language=CONFIG.language,
        seed=CONFIG.seed,
        **CONFIG.discovery.model_dump(include={"min_uses", "keep"}),
    )


rule rank_vocabulary:
    """Score every frequent word from counts of its neighbours."""
    input:
        corpus=corpus("data"),
    output:
        directory("results/work/ranked"),
    log:
        "results/logs/rank_vocabulary/rank_vocabulary.log",
    threads: 1
    resources:
        **needs("rank_vocabulary"),
    params:
        settings("rank_vocabulary", rank_vocabulary_settings),
    shell:
        step("rank_vocabulary", "corpus")


def discover_settings(w):
    listed = sorted(target.name for target in CONFIG.targets)
    return dict(title="Choosing the targets", count=CONFIG.discovery.count, listed=listed)


rule discover:
    """Take the top words. The shards of `uses` read them."""
    input:
        ranked=rules.rank_vocabulary.output,
    output:
        directory("results/work/discovered"),
        "results/discovery.tsv",
    log:
        "results/logs/discover/discover.log",
    localrule: True
    threads: 1
    resources:
        **needs("discover"),
    params:
        settings("discover", discover_settings),
    shell:
        step("discover", "ranked")


DISCOVERED = [rules.discover.output[0]] if CONFIG.discovery else []
