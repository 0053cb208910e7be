"""Serve a study on the loopback address, until the user stops it."""

import os
import platform
import secrets
import socket
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import uvicorn

from sensedrift.errors import InputError
from sensedrift.study.session import Session
from sensedrift.terminal import answer, say
from sensedrift.workbench.routes import application

_LOOPBACK = "127.0.0.1"


def serve(session: Session, port: int, *, browser: bool) -> None:
    """With the port 0, any free one is taken."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        why = os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot listen on port {port}: {why}. Name another, or none.") from None
    session.plan()  # A fault in the config is told here, and not on a page.
    key, port = secrets.token_hex(24), listener.getsockname()[1]
    app = application(session, key)
    options = {"log_level": "warning", "lifespan": "off", "ws": "none", "proxy_headers": False}
    server = uvicorn.Server(uvicorn.Config(app, timeout_graceful_shutdown=1, **options))  # type: ignore[arg-type]
    answer(address := f"http://{_LOOPBACK}:{port}/{key}/")
    say("Open that address in your browser, and keep it to yourself. Ctrl-C stops the workbench.")
    if "SSH_CONNECTION" in os.environ:
        say(f"On your own computer, first call: ssh -L {port}:{_LOOPBACK}:{port} {platform.node()}")
    with TemporaryDirectory() as private, suppress(KeyboardInterrupt):
        if browser and _has_screen():
            Thread(target=_show, args=[address, Path(private)], daemon=True).start()
        server.run([listener])


def _has_screen() -> bool:
    """Without one, a browser for text would take over the terminal."""
    named = os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
    return bool(named) or sys.platform == "darwin"


def _show(address: str, private: Path) -> None:
    """Go through a file, since everyone on this machine can read a command's arguments."""
    (page := private / "sensedrift.html").write_text(
        f'<!doctype html><meta http-equiv="refresh" content="0;url={address}">'
    )
    webbrowser.open(page.as_uri())
