# In: the compounds' uses and scores, and the corpus. Out: the study of Jenkins et al. (2025).


STUDY = CONFIG.compounds


rule families:
    """Choose each compound's relatives, and share out the uses that can be clustered."""
    input:
        uses=ALL_USES,
        corpus=BACKGROUND,
        lexicon=rules.lexicon.output,
    output:
        work("families"),
    log:
        "results/logs/families/families.log",
    group:
        batch("families")
    conda:
        ENVIRONMENT
    resources:
        **needs("families"),
    params:
        settings("families"),
    shell:
        step("uses", "corpus", "lexicon")


rule relative_uses:
    """Sample the uses of constituents and of families' members."""
    input:
        corpus=BACKGROUND,
        families=rules.families.output,
    output:
        work(r"uses/relatives{number,\d+}"),
    log:
        "results/logs/relative_uses/{number}.log",
    group:
        batch("relative_uses")
    conda:
        ENVIRONMENT
    resources:
        **needs("relative_uses"),
    params:
        settings("relative_uses"),
    shell:
        step("corpus", "families")


rule compound_senses:
    """One k-means over all compounds and periods, for each k."""
    input:
        uses=lambda w: expand(USES, shard=with_relatives(w)),
        vectors=lambda w: expand(rules.vectors.output, model=w.model, shard=with_relatives(w)),
    output:
        work("compound_senses/{model}/{setting}"),
    log:
        "results/logs/compound_senses/{model}-{setting}.log",
    group:
        batch("compound_senses")
    conda:
        ENVIRONMENT
    resources:
        **needs("compound_senses"),
    params:
        settings("compound_senses"),
    shell:
        step("uses", "vectors")


rule compounds:
    """Evaluate the grid, and correlate the measures of change with people's."""
    input:
        uses=ALL_USES,
        senses=(
            expand(
                rules.compound_senses.output,
                model=map(safe_name, STUDY.models),
                setting=STUDY.settings,
            )
            if STUDY
            else []
        ),
        scores=expand(rules.score.output, group="targets"),
        families=rules.families.output if PLAN.relative_shards else [],
        relatives=expand(USES, shard=PLAN.relative_shards),
    output:
        work("experiments/compounds"),
        update("results/experiments/compounds.html"),
        [
            table(f"experiments/compounds{part}")
            for part in ("", "_grid", "_measures", "_correlations", "_relatives", "_senses")
        ],
    log:
        "results/logs/compounds/compounds.log",
    group:
        batch("compounds")
    conda:
        ENVIRONMENT
    resources:
        **needs("compounds"),
    params:
        settings("compounds"),
    shell:
        step("uses", "senses", "scores", "families", "relatives")
