"""What the jobs of the current run report. Each node has a file, as NFS cannot share appends."""

import json
import platform
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from sensedrift.layout import JOURNAL
from sensedrift.naming import safe_name

Event = dict[str, Any]

NO_STAGE = "workflow"  # of a notice that no job gave


def begin(root: Path) -> None:
    (root / JOURNAL).mkdir(parents=True, exist_ok=True)
    for file in list((root / JOURNAL).iterdir()):  # The folder stays: a reader may be listing it.
        file.unlink(missing_ok=True)


class Writer:
    def __init__(self, stage: str, title: str, log: Path, root: Path = Path()) -> None:
        (root / JOURNAL).mkdir(parents=True, exist_ok=True)
        self._file = root / JOURNAL / f"{safe_name(platform.node())}.jsonl"
        self._job = {"stage": stage, "title": title, "log": str(log)}

    def progress(self, text: str) -> None:
        self.write("progress", text=text)

    def write(self, event: str, **details: Any) -> None:
        """Append an event in one piece, on its own line even if a full disk cut the last short."""
        line = json.dumps({**self._job, "event": event, "time": time.time(), **details})
        with self._file.open("ab", buffering=0) as file:
            file.write(f"\n{line}\n".encode())

    def tell(self, text: str) -> None:
        """Record a line that the user is to see as it is."""
        self.write("notice", text=text)


class Reader:
    def __init__(self, directory: Path = Path()) -> None:
        self._folder = directory / JOURNAL
        self._seen: dict[bytes, int] = {}  # by a file's first event, as runs reuse its name

    def news(self) -> Iterator[Event]:
        """The events that this reader has not yielded yet."""
        for file in sorted(self._folder.glob("*.jsonl")):
            # A run that is starting clears the journal.
            with suppress(FileNotFoundError), file.open("rb") as stream:
                first = stream.readline() + stream.readline()
                seen = stream.seek(self._seen.get(first, 0))
                *lines, _unfinished = stream.read().split(b"\n")
                self._seen[first] = seen + sum(len(line) + 1 for line in lines)
                for line in lines:
                    with suppress(ValueError):  # It is empty, or was cut short.
                        yield json.loads(line)
