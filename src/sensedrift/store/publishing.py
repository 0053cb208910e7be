"""The files that users see. One is replaced or removed only if its bytes are those we wrote.

Anything else that is in the way is first copied into `results/kept/`.
"""

import shutil
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from sensedrift.layout import ADAPTERS, FORMER, KEPT, RECORD, RESULTS, WORK, WRITTEN
from sensedrift.naming import safe_name
from sensedrift.store.files import recall_json, replacing, sha256, write_json

Ledger = dict[str, list[str]]  # by path, the checksums that may be discarded


@dataclass
class Publisher:
    """A writer of users' files below `root`. Each owner has a ledger, as jobs run side by side."""

    root: Path
    tell: Callable[[str], None]

    def publish(self, owner: Path, source: Path, checksums: dict[str, str]) -> None:
        """Copy these files from a folder that mirrors `results/`. The owner's others go."""
        old = self._ledger(owner)
        # An adapter takes hours to train, so it is never one to discard.
        new = {path: [c] for path, c in checksums.items() if not path.startswith(f"{ADAPTERS}/")}
        changed = [Path(path) for path, c in checksums.items() if self._checksum(path) != c]
        dropped = [Path(path) for path in old if path not in new]
        self.keep([*changed, *dropped])
        self.enter(owner, {path: old.get(path, []) + new.get(path, []) for path in old | new})
        for path in changed:
            with replacing(self.root / path) as scratch:
                shutil.copyfile(source / path.relative_to(RESULTS), scratch)
        for path in dropped:
            (self.root / path).unlink(missing_ok=True)
        self.enter(owner, new)

    def withdraw_all_but(self, owners: Collection[Path]) -> None:
        """Remove what the other jobs have published, and the former record."""
        ledgers = self._ledgers()
        gone = [owner for owner in ledgers if owner.is_relative_to(WORK) and owner not in owners]
        live = {path for owner in owners for path in ledgers.get(owner, {})}
        paths = {FORMER, *(Path(p) for owner in gone for p in ledgers[owner] if p not in live)}
        self.keep(sorted(paths))
        for path in paths:
            (self.root / path).unlink(missing_ok=True)
        for owner in gone:
            self._file(owner).unlink()

    def keep(self, paths: Iterable[Path]) -> None:
        """Copy those of the files whose bytes are neither ours nor kept already."""
        if not (theirs := self.foreign(paths)):
            return
        folder = dated(self.root / KEPT, "")
        for path in theirs:
            with replacing(folder / path.relative_to(RESULTS)) as scratch:
                shutil.copy2(self.root / path, scratch)
        self.enter(folder.relative_to(self.root), {str(p): [sha] for p, sha in theirs.items()})
        more = f" and {len(theirs) - 1} more" * (len(theirs) > 1)
        first = self.root / next(iter(theirs))
        self.tell(f"Kept {first}{more} in {folder}, to make way for the new results.")

    def foreign(self, paths: Iterable[Path]) -> dict[Path, str]:
        """Give the checksums of the files that no ledger has."""
        present = {path: checksum for path in paths if (checksum := self._checksum(path))}
        ledgers = self._ledgers().values() if present else []

        def is_ours(path: Path, checksum: str) -> bool:
            names = [str(path), str(RECORD if path == FORMER else path)]
            return any(checksum in ledger.get(name, ()) for ledger in ledgers for name in names)

        return {path: checksum for path, checksum in present.items() if not is_ours(path, checksum)}

    def enter(self, owner: Path, ledger: Ledger) -> None:
        write_json({"owner": owner, "files": ledger}, self._file(owner), indent=None)

    def _checksum(self, path: Path | str) -> str | None:
        return sha256(file) if (file := self.root / path).is_file() else None

    def _file(self, owner: Path) -> Path:
        return self.root / WRITTEN / f"{safe_name(str(owner))}.json"

    def _ledger(self, owner: Path) -> Ledger:
        return dict(recall_json(self._file(owner)).get("files", {}))

    def _ledgers(self) -> dict[Path, Ledger]:
        ledgers = filter(None, map(recall_json, (self.root / WRITTEN).glob("*.json")))
        return {Path(ledger["owner"]): ledger["files"] for ledger in ledgers}


def dated(parent: Path, prefix: str) -> Path:
    """Make a new folder that is named after the time."""
    name = prefix + time.strftime("%Y-%m-%d_%H%M%S")
    folders = (parent / (f"{name}_{number}" if number > 1 else name) for number in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    folder.mkdir(parents=True, exist_ok=True)
    return folder
