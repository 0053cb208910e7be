"""Long work, one job at a time beside the pages, which can be watched and cancelled."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from threading import Thread
from uuid import uuid4

from sensedrift.errors import InputError, explained, first_line
from sensedrift.progress import WATCHER, Watcher

_LOG = logging.getLogger("sensedrift")
_LONG_LOOP = 5  # items. A shorter one says less than the batches within it.


class Cancelled(BaseException):
    """The user has stopped a job. No handler of errors is to take it for one."""


@dataclass(eq=False)
class Job(Watcher):
    title: str
    subjects: list[str]  # the words or the task that it is about
    work: Callable[[], object]
    undo: Callable[[], object] = lambda: None  # if it is cancelled
    id: str = field(default_factory=lambda: uuid4().hex)
    step: str = "Waiting"
    is_cancelled: bool = False
    _shares: dict[bool, float] = field(default_factory=dict)  # of a long loop, and of the batches

    def begin(self, title: str) -> None:
        self.step, self._shares = title, {}
        self.advance()

    def advance(self, done: int = 0, total: int = 0, unit: str = "") -> None:
        if self.is_cancelled:
            raise Cancelled
        if total and (unit == "batches" or total >= _LONG_LOOP):
            is_loop = unit != "batches"
            self._shares[is_loop] = max(done / total, self._shares.get(is_loop, 0))

    def shown(self) -> dict[str, object]:
        share = self._shares.get(True, self._shares.get(False))
        step = "Stopping" if self.is_cancelled else self.step
        return {"id": self.id, "title": self.title, "step": step, "share": share}


class Jobs:
    def __init__(self, after_each: Callable[[], None]) -> None:
        self.listed: list[Job] = []  # The first is under way.
        self.failures: dict[str, str] = {}  # by subject
        self._queue, self._after_each = SimpleQueue[Job](), after_each
        Thread(target=self._serve, daemon=True).start()

    def has(self, subject: str) -> bool:
        return any(subject in job.subjects and not job.is_cancelled for job in self.listed)

    def submit(self, job: Job) -> None:
        for subject in job.subjects:
            self.failures.pop(subject, None)
        self.listed.append(job)
        self._queue.put(job)

    def cancel(self, job_id: str) -> None:
        for job in [job for job in self.listed if job.id == job_id and not job.is_cancelled]:
            job.undo()
            job.is_cancelled = True

    def _serve(self) -> None:
        while job := self._queue.get():
            WATCHER.set(job)
            try:
                job.begin("Starting")
                job.work()
            except Cancelled:
                pass
            except Exception as error:
                self.failures |= dict.fromkeys(job.subjects, message_of(error))
            finally:
                self._after_each()
                self.listed.remove(job)


def message_of(error: Exception) -> str:
    """Say what went wrong. A fault of ours is also written out whole in the terminal."""
    if isinstance(error, InputError | OSError):
        return explained(error)
    _LOG.error("A step failed:", exc_info=error)
    return f"Error: {type(error).__name__}: {first_line(error)}. The terminal has the details."
