# In: the data, and the senses of the sample. Out: a sense for every occurrence of a target.


rule occurrences:
    """List them in blocks, which go through a model as targets do."""
    input:
        uses=work("uses/{number}"),
        corpus=DATA,
    output:
        work(r"uses/all{number,\d+}"),
    log:
        "results/logs/occurrences/{number}.log",
    group:
        batch("occurrences")
    conda:
        ENVIRONMENT
    resources:
        **needs("occurrences"),
    params:
        settings("occurrences"),
    shell:
        step("uses", "corpus")


rule count:
    """Learn the senses from the sample, and give one to each occurrence."""
    input:
        uses=work("uses/{number}"),
        senses=lambda w: of_all(SENSES, PRIMARY, w.number),
        vectors=counter_vectors(""),
        examples=counter_vectors("labelled") if PLAN.labels else [],
        occurrences=rules.occurrences.output,
        read=counter_vectors("all"),
    output:
        work(r"counted/{number,\d+}"),
    log:
        "results/logs/count/{number}.log",
    group:
        batch("count")
    conda:
        ENVIRONMENT
    resources:
        **needs("count"),
    params:
        settings("count"),
    shell:
        step("uses", "senses", "vectors", "examples", "occurrences", "read")
