"""Find what the cache holds that the present results do not need."""

import re
from pathlib import Path

from sensedrift.errors import InputError
from sensedrift.workflow import receipts
from sensedrift.workflow.layout import CACHE, RECORD

_ENTRY = re.compile(r"[0-9a-f]{32}(\.parquet|\.safetensors)?|\.[0-9a-f]{32}\.tmp")


def unused_entries() -> list[Path]:
    """Entries from after the last whole run stay, because an interrupted run goes on from them."""
    if not (current := receipts.all_receipts()):
        raise InputError("no job has finished in this folder, so what is in use is not known.")
    used = {CACHE / entry for receipt in current for entry in receipt.entries}
    used |= {receipts.PAST_JOBS / f"{receipt.key}.json" for receipt in current}
    stored = [*CACHE.glob("*/*"), *CACHE.glob("*/??/*")]
    entries = [path for path in stored if _ENTRY.fullmatch(path.name)]
    finished = RECORD.stat().st_mtime if RECORD.exists() else 0
    return [
        path
        for path in [*entries, *receipts.PAST_JOBS.glob("*.json")]
        if path not in used and (path.suffix == ".tmp" or path.stat().st_mtime <= finished)
    ]


def bytes_in(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
