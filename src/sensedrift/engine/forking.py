"""Snakemake and its local jobs start as forks of the command. Imports are most of a small job.

The command never loads torch, and computes nothing with threads, because a fork has none of them.
"""

import gc
import json
import os
import select
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from sensedrift.engine import lifeline, runner
from sensedrift.store.code import code_digest
from sensedrift.study import stages

CAN_FORK = sys.platform == "linux"  # On macOS, system libraries crash in a fork.
_LIBRARIES = (
    "scipy.optimize",
    "scipy.stats",
    "sklearn.cluster",
    "sklearn.metrics",
    "sensedrift.study.chain",
    "sensedrift.report.overview",
)


def fork(
    work: Callable[[], object], closing: list[int], done: Callable[[int], object] = int
) -> int:
    """Run `work` in a child and give its id. It closes `closing`, and tells `done` its status."""
    sys.stdout.flush()
    sys.stderr.flush()
    gc.freeze()  # A fork's collector would otherwise copy all memory.
    if child := os.fork():
        return child
    status = 1
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        for descriptor in closing:
            os.close(descriptor)
        work()
        status = 0
    except SystemExit as end:
        status = int(bool(end.code))
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(BaseException):
            sys.stdout.flush()
            sys.stderr.flush()
            done(status)
        os._exit(status)


class Server:
    """A server that forks for each job that `client` hands over."""

    def __init__(self, address: Path) -> None:
        self.listener, self.address = socket.socket(socket.AF_UNIX), ""
        self._children: set[int] = set()
        with suppress(OSError):  # The path is too long. Jobs then start by themselves.
            self.listener.bind(str(address))
            self.listener.listen(1024)
            self.address = str(address) * CAN_FORK

    def prepare(self) -> None:
        """Load what most jobs need, while Snakemake builds its graph."""
        for name in _LIBRARIES if self.address else ():
            import_module(name)

    def serve(self, seconds: float, closing: list[int]) -> None:
        if select.select([self.listener] if self.address else [], [], [], seconds)[0]:
            with self.listener.accept()[0] as connection, suppress(OSError, ValueError):
                self._start(connection, [*closing, self.listener.fileno()])
        self._children = {pid for pid in self._children if not os.waitpid(pid, os.WNOHANG)[0]}

    def close(self) -> None:
        self.listener.close()
        for child in self._children:  # Their clients have ended, and so do they.
            os.waitpid(child, 0)

    def _start(self, connection: socket.socket, closing: list[int]) -> None:
        _, streams, _, _ = socket.recv_fds(connection, 1, 3)
        try:
            with connection.makefile("rb") as request:
                arguments, folder, environment = json.loads(request.readline())
            script = stages.script(Path(arguments[0]).name.partition("-")[0])
            code_digest([Path(str(script.__file__))])  # The forks find its parts remembered.

            def work() -> None:
                for number, stream in enumerate(streams):
                    os.dup2(stream, number)
                os.chdir(folder)
                os.environ.clear()
                os.environ.update(environment)
                lifeline.end_with(connection.fileno())
                runner.run(arguments)

            self._children.add(fork(work, closing, lambda code: connection.send(bytes([code]))))
        finally:
            for stream in streams:
                os.close(stream)
