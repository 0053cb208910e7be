# In: the files of `data`, `corpus` and `reference`. Out: sentence tables.


rule download:
    """Stop once data sets and models are here, and record their checksums.

    The fetching itself comes before all rules, because the data decides which jobs there are.
    """
    output:
        work("download"),
        update("results/downloads.json"),
    log:
        "results/logs/download/download.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **needs("download"),
    params:
        settings("download"),
    shell:
        step()


rule ingest:
    """Split, tokenise and lemmatise a file, or a group of small ones."""
    output:
        work("corpus/{source}/{job}"),
    log:
        "results/logs/ingest/{source}-{job}.log",
    group:
        batch("ingest")
    conda:
        ENVIRONMENT
    resources:
        **needs("ingest"),
    params:
        settings("ingest"),
    shell:
        step()
