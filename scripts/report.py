"""Write the HTML report."""

from pathlib import Path

from sensedrift.change.scoring import read_scores
from sensedrift.report.page import render
from sensedrift.storage import read_table, replacing
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.plan import Plan
from sensedrift.workflow.shards import target_files


def main(
    job: Job,
    out: Path,
    scores: Path,
    described: list[Path],
    assessed: list[Path],
    evaluation: Path,
    experiments: list[Path],
) -> None:
    plan = Plan.load(Path(job.settings["plan"]))
    page = render(
        plan.config,
        read_scores(scores),
        read_table(evaluation).to_pandas(),
        described=target_files(*described),
        assessed=target_files(*assessed),
        periods=plan.periods,
        timeline=plan.timeline,
        documents=plan.documents,
        warnings=plan.warnings,
        experiments=[page.read_text(encoding="utf-8") for page in experiments],
    )
    with replacing(out) as scratch:
        scratch.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    run(main)
