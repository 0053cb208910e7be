# In: the data, and the senses of the sample. Out: each occurrence's sense, audits and rivals.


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


rule audit:
    """Find the occurrences that annotators judged, and those of them that are a random sample."""
    input:
        uses=work("uses/{number}"),
        described=lambda w: of_all(rules.describe.output, PRIMARY, w.number),
        occurrences=rules.occurrences.output,
        counted=rules.count.output,
    output:
        work(r"audited/{number,\d+}"),
    log:
        "results/logs/audit/{number}.log",
    group:
        batch("audit")
    conda:
        ENVIRONMENT
    resources:
        **needs("audit"),
    params:
        settings("audit"),
    shell:
        step("uses", "described", "occurrences", "counted")


rule rivals:
    """Chart and test the shares of rival words."""
    input:
        uses=ALL_USES,
        described=of_all(rules.describe.output, PRIMARY),
        occurrences=expand(rules.occurrences.output, number=PLAN.shards),
        counted=expand(rules.count.output, number=PLAN.shards),
    output:
        work("rivals"),
        table("rivals"),
        table("rival_tests"),
    log:
        "results/logs/rivals/rivals.log",
    group:
        batch("rivals")
    conda:
        ENVIRONMENT
    resources:
        **needs("rivals"),
    params:
        settings("rivals"),
    shell:
        step("uses", "described", "occurrences", "counted")


RIVALS = [rules.rivals.output[0]] if CONFIG.rivals else []
AUDITED = expand(rules.audit.output, number=PLAN.shards) if PLAN.judgments else []
NOTED = LABELLED + AUDITED + RIVALS  # The folders have warnings for the user.
