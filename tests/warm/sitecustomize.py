"""Hand a new Python process of the workflow to `server.py`, which has the libraries loaded."""

import json
import os
import socket
import sys

arguments = [argument for argument in sys.orig_argv[1:] if argument != "-P"]
# The jobs of `sensedrift run` are its own forks. Those of plain Snakemake are not.
is_job = arguments[1:2] == ["sensedrift.engine.client"] and not os.environ.get("SENSEDRIFT_SERVER")
ours = is_job or any(first.endswith(("/sensedrift", "/snakemake")) for first in arguments[:1])
if ours and (address := os.environ.get("WARM_SOCKET")):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(address)
    socket.send_fds(connection, [b"\n"], [0, 1, 2])
    request = [arguments, os.getcwd(), dict(os.environ)]  # noqa: PTH109 (pathlib is slow to load)
    connection.sendall(json.dumps(request).encode() + b"\n")
    os._exit((connection.recv(1) or b"\1")[0])
