"""No process outlives its command, even after `kill -9`.

The command holds a pipe open, which Snakemake and its local jobs inherit as their input.
"""

import os
import sys
import threading

VARIABLE = "SENSEDRIFT_LIFELINE"


def pipe_name(descriptor: int) -> str:
    status = os.fstat(descriptor)
    return f"{status.st_dev}:{status.st_ino}"


def is_held() -> bool:
    """Whether our input is the command's pipe. A cluster's jobs inherit only the variable."""
    return bool(sys.stdin) and os.environ.get(VARIABLE) == pipe_name(0)


def end_with_command() -> None:
    if is_held():
        end_with(0)


def end_with(descriptor: int) -> None:
    def wait() -> None:
        try:
            os.read(descriptor, 1)
        finally:
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
