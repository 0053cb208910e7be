"""Long work tells a watcher how far it is. The watcher may stop it, by raising an exception."""

from contextvars import ContextVar


class Watcher:
    """The default one, which ignores all."""

    def begin(self, title: str) -> None:
        """Note that another step has started."""

    def advance(self, done: int = 0, total: int = 0, unit: str = "") -> None:
        """Note that the step goes on, and how much of a loop is done, if it has one."""


WATCHER = ContextVar("watcher", default=Watcher())  # noqa: B039 (It has no state.)
watcher = WATCHER.get
