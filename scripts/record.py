"""Write run.json, which seals the study: what was run, on what, and what each stage took."""

from pathlib import Path

from sensedrift.config.schema import Config
from sensedrift.engine.mending import drop_empty_logs, drop_unused
from sensedrift.engine.recording import stage_costs
from sensedrift.engine.seal import seal_of
from sensedrift.layout import RECORD
from sensedrift.senses.corrections.stored import noted_counts, noted_warnings
from sensedrift.store.code import source_digest
from sensedrift.store.files import write_json
from sensedrift.store.folders import Folder, Output
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Store
from sensedrift.store.versions import commit, versions
from sensedrift.study.planning.plan import Plan
from sensedrift.study.planning.run_record import public, public_path
from sensedrift.text.dates import Periods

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
        revisions={name: weights.revision for name, weights in plan.all_checkpoints.items()},
        warnings=plan.public_warnings,
    )


def main(
    store: Store, given: Given, out: Output, finished: list[Folder], noted: list[Folder]
) -> None:
    store.check_files(given)
    record = {
        "config": public(given.config.model_dump(), Path()),
        "periods": given.periods,
        "versions": versions(),
        "code": {"commit": commit(), "digest": source_digest()},
        "checksums": {public_path(file.path, Path()): file.checksum for file in given.files},
        "revisions": given.revisions,
        "warnings": given.warnings,
        **noted_counts(noted),
        "unmatched": noted_warnings(noted),
        "stages": stage_costs(),
    }
    write_json(record, out.published(RECORD.name))
    drop_unused([out.path, *(folder.path for folder in finished)], given.plan)
    drop_empty_logs()
