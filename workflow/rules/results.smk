# In: scores, senses and experiments. Out: the tables, the report and the run's record.


PAGES, BUNDLING = "results/work/report/published/report", DRIVER.is_bundling


rule present:
    """Write out each word's rows of the tables, and its page."""
    input:
        uses=work("uses/{number}"),
        described=lambda w: of_all(rules.describe.output, PRIMARY, w.number),
        labelled=rules.label_uses.output if PLAN.labels else [],
        occurrences=rules.occurrences.output if PLAN.counter else [],
        counted=rules.count.output if PLAN.counter else [],
        audited=rules.audit.output if PLAN.judgments else [],
    output:
        work(r"presented/{number,\d+}"),
    log:
        "results/logs/present/{number}.log",
    group:
        batch("present")
    conda:
        ENVIRONMENT
    resources:
        **needs("present"),
    params:
        settings("present"),
    shell:
        step("uses", "described", "labelled", "occurrences", "counted", "audited")


PRESENTED = expand(rules.present.output, number=PLAN.shards)


rule tables:
    """Write the .tsv files."""
    input:
        presented=PRESENTED,
        scores=rules.decide.output,
    output:
        work("tables"),
        *map(table, ["scores", "ranking", "events", "timing", *PLAN.sense_tables]),
    log:
        "results/logs/tables/tables.log",
    group:
        batch("tables")
    conda:
        ENVIRONMENT
    resources:
        **needs("tables"),
    params:
        settings("tables"),
    shell:
        step("presented", "scores")


rule evaluate:
    """Compare scores and senses with every gold."""
    input:
        uses=ALL_USES,
        senses=of_all(rules.cluster.output, PLAN.models_with("senses")),
        scores=rules.decide.output,
    output:
        work("evaluation"),
        table("evaluation"),
    log:
        "results/logs/evaluate/evaluate.log",
    group:
        batch("evaluate")
    conda:
        ENVIRONMENT
    resources:
        **needs("evaluate"),
    params:
        settings("evaluate"),
    shell:
        step("uses", "senses", "scores")


rule report:
    """Write the overview, and a page for each target.

    The pages are an output only for `--report`, or Snakemake would delete them before each job.
    """
    input:
        presented=PRESENTED,
        scores=rules.decide.output,
        condition=CONDITION,
        discovered=DISCOVERED,
        noted=NOTED,
        rivals=RIVALS,
        evaluation=rules.evaluate.output[0],
        experiments=expand(work("experiments/{name}"), name=PLAN.experiments),
    output:
        work("report"),
        update("results/report/index.html"),
        table("models"),
        report(directory(PAGES), htmlindex="index.html", category="Report") if BUNDLING else [],
    log:
        "results/logs/report/report.log",
    group:
        batch("report")
    conda:
        ENVIRONMENT
    resources:
        **needs("report"),
    params:
        settings("report"),
    shell:
        step(
            "presented",
            "scores",
            "condition",
            "discovered",
            "noted",
            "rivals",
            "evaluation",
            "experiments",
        )


rule record:
    """Write down what was run, on what, and what it took."""
    input:
        finished=[
            *[rules.download.output[0]] * any(source.dataset for source in CONFIG.sources),
            *[folder for name in CONFIG.models for folder in trained_adapter(name)],
            rules.tables.output[0],
            rules.report.output[0],
        ],
        noted=NOTED,
    output:
        work("record"),
        update("results/run.json"),
    log:
        "results/logs/record/record.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **needs("record"),
    params:
        settings("record"),
    shell:
        step("finished", "noted")
