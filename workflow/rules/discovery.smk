# In: the sentences of `data`. Out: the words that become targets, and discovery.tsv.


rule sample_vocabulary:
    """List the frequent words, and draw the sentences to read."""
    input:
        corpus=corpus("data"),
    output:
        work("vocabulary_sample"),
    log:
        "results/logs/sample_vocabulary/sample_vocabulary.log",
    group:
        batch("sample_vocabulary")
    conda:
        ENVIRONMENT
    resources:
        **needs("sample_vocabulary"),
    params:
        settings("sample_vocabulary"),
    shell:
        step("corpus")


rule read_vocabulary:
    """Encode each of those sentences once, for all its words."""
    input:
        sample=rules.sample_vocabulary.output,
    output:
        work(r"vocabulary_vectors/{number,\d+}"),
    log:
        "results/logs/read_vocabulary/{number}.log",
    group:
        batch("read_vocabulary")
    conda:
        ENVIRONMENT
    threads: DRIVER.cores
    resources:
        **needs("read_vocabulary", gpu=True),
    params:
        settings("read_vocabulary"),
    shell:
        step("sample")


rule rank_vocabulary:
    """Score every word by a shift among its senses, and by uses that no longer fit it."""
    input:
        sample=rules.sample_vocabulary.output,
        read=expand(
            rules.read_vocabulary.output, number=range(CONFIG.compute.shards if PLAN.reader else 0)
        ),
    output:
        work("ranked"),
    log:
        "results/logs/rank_vocabulary/rank_vocabulary.log",
    group:
        batch("rank_vocabulary")
    conda:
        ENVIRONMENT
    resources:
        **needs("rank_vocabulary"),
    params:
        settings("rank_vocabulary"),
    shell:
        step("sample", "read")


rule discover:
    """Take the top words. The shards of `uses` read them."""
    input:
        ranked=rules.rank_vocabulary.output,
        sample=rules.sample_vocabulary.output,
    output:
        work("discovered"),
        table("discovery"),
    log:
        "results/logs/discover/discover.log",
    group:
        batch("discover")
    conda:
        ENVIRONMENT
    resources:
        **needs("discover"),
    params:
        settings("discover"),
    shell:
        step("ranked", "sample")


DISCOVERED = [rules.discover.output[0]] if CONFIG.discovery else []
