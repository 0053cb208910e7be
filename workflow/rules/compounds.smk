# In: the compounds' uses and scores, and the corpus. Out: the study of Jenkins et al. (2025).

from sensedrift.config.compounds import Compounds

STUDY = CONFIG.compounds or Compounds()
IN_CORPUS = dict(periods=BACKGROUND_PERIODS, period_names=list(PLAN.periods))


def families_settings(w):
    return dict(
        title="Finding the compounds' families",
        targets=[
            target.model_dump() for target in sorted(CONFIG.targets, key=lambda target: target.name)
        ],
        study=STUDY.model_dump(exclude={"models", "senses", "compositionality", "encoding"}),
        language=CONFIG.language_settings,
        **IN_CORPUS,
    )


rule families:
    """Choose each compound's relatives, and share out the uses that can be clustered."""
    input:
        uses=ALL_USES,
        corpus=BACKGROUND,
        lexicon=rules.lexicon.output,
    output:
        directory("results/work/families"),
    log:
        "results/logs/families/families.log",
    threads: 1
    resources:
        **needs("families"),
    params:
        settings("families", families_settings),
    shell:
        step("families", "uses", "corpus", "lexicon")


rule relative_uses:
    """Sample the uses of constituents and of families' members."""
    input:
        corpus=BACKGROUND,
        families=rules.families.output,
    output:
        directory(r"results/work/uses/relatives{number,\d+}"),
    log:
        "results/logs/relative_uses/{number}.log",
    threads: 1
    resources:
        **needs("relative_uses"),
    params:
        settings(
            "relative_uses",
            lambda w: dict(
                title="Finding the relatives' uses",
                language=CONFIG.language_settings,
                seed=CONFIG.seed,
                options=shard_options(w),
                **IN_CORPUS,
            ),
        ),
    shell:
        step("relative_uses", "corpus", "families")


def clustered_shards(wildcards):
    return [*PLAN.shards, *(PLAN.relative_shards if wildcards.setting != "compounds" else [])]


def compound_senses_settings(w):
    return dict(
        title=f"{title('Clustering all compounds', w)}, setting {w.setting}",
        seed=CONFIG.seed,
        options=dict(setting=w.setting),
        **STUDY.model_dump(include={"senses", "max_items"}),
    )


rule compound_senses:
    """One k-means over all compounds and periods, for each k."""
    input:
        uses=lambda w: expand(USES, shard=clustered_shards(w)),
        vectors=lambda w: expand(rules.vectors.output, model=w.model, shard=clustered_shards(w)),
    output:
        directory("results/work/compound_senses/{model}/{setting}"),
    log:
        "results/logs/compound_senses/{model}-{setting}.log",
    threads: 1
    resources:
        **needs("compound_senses"),
    params:
        settings("compound_senses", compound_senses_settings),
    shell:
        step("compound_senses", "uses", "vectors")


rule compounds:
    """Evaluate the grid, and correlate the measures of change with people's."""
    input:
        REPAIRED,
        uses=ALL_USES,
        senses=expand(
            rules.compound_senses.output,
            model=map(safe_name, STUDY.models),
            setting=STUDY.settings,
        ),
        scores=expand(rules.score.output, group="targets"),
        families=rules.families.output if PLAN.relative_shards else [],
        relatives=expand(USES, shard=PLAN.relative_shards),
    output:
        "results/experiments/compounds.html",
        expand(
            "results/experiments/compounds{table}.tsv",
            table=["", "_grid", "_measures", "_correlations", "_relatives", "_senses"],
        ),
    log:
        "results/logs/compounds/compounds.log",
    threads: 1
    resources:
        **needs("compounds"),
    params:
        settings(
            "compounds",
            lambda w: dict(
                title="Experiment: compounds", plan=PLAN_FILE, templates=templates_digest()
            ),
        ),
    shell:
        step("compounds", "uses", "senses", "scores", "families", "relatives")
