"""What each stage of a run took, for `run.json`."""

from typing import Any

from sensedrift.engine import journal
from sensedrift.layout import PIPELINE


def stage_costs() -> dict[str, dict[str, Any]]:
    done = [event for event in journal.Reader().news() if event["event"] == "done"]
    stages = {}
    for stage in sorted({file.stem for file in PIPELINE.glob("scripts/*.py")} - {"record"}):
        jobs = [event for event in done if event["stage"] == stage]
        stages[stage] = {
            "jobs": len(jobs),
            "seconds": round(sum(event["seconds"] for event in jobs), 2),
            "peak_mb": max((event["peak_mb"] for event in jobs), default=0),
            "targets_computed": len({name for event in jobs for name in event["targets"]}),
            "corpus_wide_computed": sum(event["built"] for event in jobs),
        }
    return stages
