"""Write run.json, which seals the study: what was run, on what, and what each stage took."""

from pathlib import Path

from sensedrift.config.schema import Config
from sensedrift.corpora.dates import Periods
from sensedrift.corrections.stored import noted_counts, noted_warnings
from sensedrift.layout import RECORD
from sensedrift.planning.code import source_digest
from sensedrift.planning.given import Settings, UserFile
from sensedrift.planning.plan import Plan
from sensedrift.planning.run_record import public, public_path
from sensedrift.planning.versions import commit, versions
from sensedrift.running.job import Job
from sensedrift.running.mending import drop_empty_logs, drop_unused
from sensedrift.running.recording import stage_costs
from sensedrift.running.seal import seal_of
from sensedrift.stored.files import write_json
from sensedrift.stored.shards import Folder, Output

TITLE = "Recording the run"


class Given(Settings):
    plan: str  # its digest
    seal: str
    config: Config
    periods: Periods
    files: list[UserFile]
    revisions: dict[str, str]
    warnings: list[str]


def settings(plan: Plan) -> Given:
    return Given(
        plan=plan.digest,
        seal=seal_of(plan),
        config=plan.config,
        periods=plan.periods,
        files=plan.user_files(list(map(Path, plan.checksums))),
        revisions={name: own.revision for name, own in plan.all_checkpoints.items()},
        warnings=plan.public_warnings,
    )


def main(
    job: Job, given: Given, out: Output, finished: list[Folder], labelled: list[Folder]
) -> None:
    job.check_files()
    record = {
        "config": public(given.config.model_dump(), Path()),
        "periods": given.periods,
        "versions": versions(),
        "code": {"commit": commit(), "digest": source_digest()},
        "checksums": {public_path(file.path, Path()): file.checksum for file in given.files},
        "revisions": given.revisions,
        "warnings": given.warnings,
        **noted_counts(labelled),
        "unmatched": noted_warnings(labelled),
        "stages": stage_costs(),
    }
    write_json(record, out.published(RECORD.name))
    drop_unused([out.path, *(folder.path for folder in finished)], given.plan)
    drop_empty_logs()
