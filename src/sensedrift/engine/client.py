"""What a rule calls. It hands its job to the command that has the libraries loaded, or runs it."""

import json
import os
import socket
import sys

from sensedrift.engine import lifeline

SERVER = "SENSEDRIFT_SERVER"


def main(arguments: list[str]) -> None:
    if not (os.environ.get(SERVER) and lifeline.is_held()):
        from sensedrift.engine.runner import run

        return run(arguments)
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(os.environ[SERVER])
        socket.send_fds(connection, [b"\n"], [0, 1, 2])
        request = [arguments, os.getcwd(), dict(os.environ)]  # noqa: PTH109 (pathlib is slow to load)
        connection.sendall(json.dumps(request).encode() + b"\n")
        sys.exit((connection.recv(1) or b"\1")[0])


if __name__ == "__main__":
    main(sys.argv[1:])
