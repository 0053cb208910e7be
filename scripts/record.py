"""Write run.json: what was run, on what, and what each stage of this run took."""

import platform
import re
from importlib.metadata import requires, version
from pathlib import Path

from sensedrift.storage import write_json
from sensedrift.workflow import journal
from sensedrift.workflow.job import Job, run
from sensedrift.workflow.plan import Plan


def main(job: Job, out: Path) -> None:
    plan = Plan.load(Path(job.settings["plan"]))
    needed = [
        re.split(r"[^\w-]", line)[0] for line in requires("sensedrift") or [] if ";" not in line
    ]
    versions = {name: version(name) for name in ["sensedrift", *needed]}
    done = [event for event in journal.Reader().news() if event["event"] == "done"]
    stages = {}
    for stage in job.settings["stages"]:
        jobs = [event for event in done if event["stage"] == stage]
        stages[stage] = {
            "jobs": len(jobs),
            "seconds": round(sum(event["seconds"] for event in jobs), 2),
            "peak_mb": max((event["peak_mb"] for event in jobs), default=0),
            "targets_computed": len({name for event in jobs for name in event["targets"]}),
            "corpus_wide_computed": sum(event["built"] for event in jobs),
        }
    record = {
        "config": plan.config.model_dump(mode="json"),
        "periods": plan.periods,
        "versions": {"python": platform.python_version(), **versions},
        "checksums": plan.checksums,
        "revisions": {name: found.revision for name, found in plan.checkpoints.items()},
        "warnings": plan.warnings,
        "stages": stages,
    }
    write_json(record, out)


if __name__ == "__main__":
    run(main)
