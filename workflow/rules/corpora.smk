"""In: the files of `data` and `reference`. Out: sentence tables."""


def reading(key):
    """The settings of a job that reads a source."""
    source = PLAN.source(key)
    return dict(
        format=source.format,
        source=source.model_dump(exclude={"path"}),
        language=CONFIG.language_settings,
        options=dict(key=key, path=source.path),
    )


def ingest_settings(wildcards):
    key, groups = wildcards.source, PLAN.file_groups[wildcards.source]
    files = groups[int(wildcards.job)]
    given = reading(key)
    given["options"]["files"] = files
    name = key if len(groups) == 1 else f"{key}, from {files[0].name}"
    return given | dict(title=f"Reading {name}", files=PLAN.fingerprint(key, files))


rule ingest:
    """Split, tokenise and lemmatise a file, or a group of small ones."""
    output:
        directory("results/work/corpus/{source}/{job}"),
    params:
        settings("ingest", ingest_settings),
    log:
        "results/logs/ingest/{source}-{job}.log",
    shell:
        step("ingest")


def corpus(key):
    return expand(rules.ingest.output, source=key, job=range(len(PLAN.file_groups[key])))
