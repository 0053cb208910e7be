"""In: every shard's uses, vectors and senses. Out: the tables, the report and the run's record."""

from dataclasses import asdict

from sensedrift.naming import safe_name
from sensedrift.workflow.code import templates_digest

ALL_USES = expand(USES, shard=PLAN.shards)
RUN = dict(periods=list(PLAN.periods), models=list(CONFIG.models))


def of_all_shards(output, models=PLAN.model_names):
    return expand(output, model=models, shard=PLAN.shards)


rule score:
    """Measure each target's change under each model, and decide whether it changed."""
    input:
        uses=ALL_USES,
        vectors=of_all_shards(rules.vectors.output),
        senses=of_all_shards(rules.cluster.output),
    output:
        "results/work/scores.parquet",
    params:
        settings(
            "score",
            lambda w: dict(title="Scoring", **RUN, **CONFIG.change.model_dump(exclude={"measure"})),
        ),
    log:
        "results/logs/score/score.log",
    shell:
        step("score", "uses", "vectors", "senses")


def tables_settings(w):
    return dict(
        title="Writing the tables",
        model=CONFIG.primary,
        measure=CONFIG.change.measure,
        clustering=CONFIG.clustering.method,
        metadata=CONFIG.data.metadata,
    )


rule tables:
    input:
        scores=rules.score.output,
        uses=ALL_USES,
        senses=of_all_shards(rules.cluster.output, safe_name(CONFIG.primary)),
    output:
        "results/scores.tsv",
        "results/ranking.tsv",
        "results/senses.tsv",
    params:
        settings("tables", tables_settings),
    log:
        "results/logs/tables/tables.log",
    shell:
        step("tables", "scores", "uses", "senses")


def evaluate_settings(w):
    golds = [asdict(gold) for gold in PLAN.golds]
    return dict(title="Evaluating", **RUN, golds=golds, data_name=CONFIG.data.name, seed=CONFIG.seed)


rule evaluate:
    """Compare scores and senses with every gold."""
    input:
        scores=rules.score.output,
        uses=ALL_USES,
        senses=of_all_shards(rules.cluster.output),
    output:
        "results/work/evaluation.parquet",
        "results/evaluation.tsv",
    params:
        settings("evaluate", evaluate_settings),
    log:
        "results/logs/evaluate/evaluate.log",
    shell:
        step("evaluate", "scores", "uses", "senses")


rule report:
    input:
        scores=rules.score.output,
        evaluation=rules.evaluate.output[0],
    output:
        "results/report/index.html",
    params:
        settings(
            "report", lambda w: dict(title="Writing the report", plan=PLAN_FILE, templates=templates_digest())
        ),
    log:
        "results/logs/report/report.log",
    shell:
        step("report", "scores", "evaluation")


def record_settings(w):
    stages = [rule.name for rule in workflow.rules if rule.name not in ("all", "record")]
    return dict(title="Recording the run", plan=PLAN_FILE, stages=stages)


rule record:
    """Write down what was run, on what, and what it took."""
    input:
        rules.download.output if any(PLAN.source(key).dataset for key in PLAN.files) else [],
        rules.tables.output,
        rules.evaluate.output,
        rules.report.output,
    output:
        "results/run.json",
    params:
        settings("record", record_settings),
    log:
        "results/logs/record/record.log",
    shell:
        step("record")
