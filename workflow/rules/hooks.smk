# What happens around the jobs: taking the folder, a dry run's reasons, and tidying up.

from contextlib import ExitStack

from sensedrift.workflow import journal, ownership
from sensedrift.workflow.layout import PREVIEW
from sensedrift.workflow.preview import Pending, preview


def is_forced(rule):
    return workflow.dag_settings.forceall or rule.name in workflow.dag_settings.forcerun


def explain_dry_run(record):
    """Snakemake has no hook for a dry run, but logs once it knows which jobs it would run."""
    if getattr(record, "event", None) == "run_info" and workflow.dryrun:
        logger.removeFilter(explain_dry_run)
        jobs = [job for job in workflow.dag.needrun_jobs() if job.params]
        files = lambda paths: tuple(
            Path(path) for path in paths if Path(path) not in (ADOPTED, REPAIRED)
        )
        pending = [
            Pending(Path(j.params[0]), files(j.input), files(j.output), is_forced(j.rule))
            for j in jobs
        ]
        PREVIEW.parent.mkdir(exist_ok=True)
        PREVIEW.write_text("\n".join(preview(pending)), encoding="utf-8")
        logger.info(PREVIEW.read_text(encoding="utf-8"))
    return True


if workflow.is_main_process:
    ownership.end_with_command()
    with one_line_errors():
        HELD = ExitStack()  # until the process ends
        HELD.enter_context(ownership.lock())
        ownership.recover()
    logger.addFilter(explain_dry_run)


onstart:
    ownership.begin_run(cluster=not workflow.local_exec)
    journal.begin(rule.name for rule in workflow.rules if is_forced(rule))


onsuccess:
    whole = not workflow.dag_settings.allowed_rules
    if whole and any(job.rule.name == "record" for job in workflow.dag.jobs):
        receipts.drop_unused(
            {Path(path) for job in workflow.dag.jobs for path in job.output}, PLAN_FILE
        )


onerror:
    for event in journal.Reader().news():
        if event["event"] == "failed":
            logger.error(f"Error: {event['text']} The log is {event['log']}")
