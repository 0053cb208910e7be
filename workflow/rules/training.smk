# In: a transformer, and the reference corpus, sense-labelled text or a teacher. Out: trained weights.


rule adapt:
    """Continue masked-language training on the text, in the view that the model will read."""
    input:
        corpus=corpus(PLAN.reference),
    output:
        work("adapted/{encoder}"),
    log:
        "results/logs/adapt/{encoder}.log",
    group:
        batch("adapt")
    conda:
        ENVIRONMENT
    threads: DRIVER.cores
    resources:
        **needs("adapt", gpu=True),
    params:
        settings("adapt"),
    shell:
        step("corpus")


rule sense_labels:
    """Gather the labelled uses, and give each sense the vector of its definition."""
    output:
        work("sense_labels/{model}"),
    log:
        "results/logs/sense_labels/{model}.log",
    group:
        batch("sense_labels")
    conda:
        ENVIRONMENT
    threads: DRIVER.cores
    resources:
        **needs("sense_labels", gpu=True),
    params:
        settings("sense_labels"),
    shell:
        step()


rule teach:
    """Let a teacher give vectors to the words of unlabelled text."""
    output:
        work("taught/{model}"),
    log:
        "results/logs/teach/{model}.log",
    group:
        batch("teach")
    conda:
        ENVIRONMENT
    threads: DRIVER.cores
    resources:
        **needs("teach", gpu=True),
    params:
        settings("teach"),
    shell:
        step()


rule tune:
    """Train an adapter and a head, so that a use's vector points at its sense's definition."""
    input:
        labels=rules.sense_labels.output,
        taught=lambda w: rules.teach.output if PLAN.model(w.model).train.distil else [],
    output:
        work("tuned/{model}"),
    log:
        "results/logs/tune/{model}.log",
    group:
        batch("tune")
    conda:
        ENVIRONMENT
    threads: DRIVER.cores
    resources:
        **needs("tune", gpu=True),
    params:
        settings("tune"),
    shell:
        step("labels", "taught")


rule calibrate:
    """Find the distance between senses on held-out lemmas, and write the finished adapter."""
    input:
        labels=rules.sense_labels.output,
        tuned=rules.tune.output,
    output:
        work("adapters/{model}"),
        update("results/adapters/{model}.safetensors"),
    log:
        "results/logs/calibrate/{model}.log",
    group:
        batch("calibrate")
    conda:
        ENVIRONMENT
    threads: DRIVER.cores
    resources:
        **needs("calibrate", gpu=True),
    params:
        settings("calibrate"),
    shell:
        step("labels", "tuned")
