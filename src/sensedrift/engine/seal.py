"""Whether a finished study is still what its plan would give, so that nothing needs to start."""

from pathlib import Path

from sensedrift.layout import SEALED
from sensedrift.naming import digest
from sensedrift.store.code import source_digest
from sensedrift.store.files import recall_json
from sensedrift.store.manifests import Work
from sensedrift.store.versions import versions
from sensedrift.study.planning.plan import Plan


def seal_of(plan: Plan) -> str:
    return digest(plan.digest, source_digest(), versions())


def holds(plan: Plan, root: Path) -> bool:
    work = Work(root, refresh=True)
    if not (manifest := work.manifest(SEALED)):
        return False
    sealed = recall_json(root / manifest.settings).get("given", {}).get("seal")
    return sealed == seal_of(plan) and work.is_sound(SEALED)
