# In: the sentences of `corpus`, or of `data`. Out: uses of random words and of pseudowords.


BACKGROUND = corpus(PLAN.background) if PLAN.background else []


rule lexicon:
    """Count each lemma in each period."""
    input:
        corpus=BACKGROUND,
    output:
        work("lexicon"),
    log:
        "results/logs/lexicon/lexicon.log",
    group:
        batch("lexicon")
    conda:
        ENVIRONMENT
    resources:
        **needs("lexicon"),
    params:
        settings("lexicon"),
    shell:
        step("corpus")


rule random_words:
    """Draw ordinary words, and sample their uses like a target's."""
    input:
        corpus=BACKGROUND,
        lexicon=rules.lexicon.output,
    output:
        work(r"uses/random{number,\d+}"),
    log:
        "results/logs/random_words/{number}.log",
    group:
        batch("random_words")
    conda:
        ENVIRONMENT
    resources:
        **needs("random_words"),
    params:
        settings("random_words"),
    shell:
        step("corpus", "lexicon")


rule pseudoword_uses:
    """Merge the uses of each pair of words."""
    input:
        corpus=BACKGROUND,
        lexicon=rules.lexicon.output,
    output:
        work(r"uses/pseudo{number,\d+}"),
    log:
        "results/logs/pseudoword_uses/{number}.log",
    group:
        batch("pseudoword_uses")
    conda:
        ENVIRONMENT
    resources:
        **needs("pseudoword_uses"),
    params:
        settings("pseudoword_uses"),
    shell:
        step("corpus", "lexicon")
