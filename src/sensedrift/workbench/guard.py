"""Let in only the user's own pages: by the key in the address, the host's name and the origin."""

from dataclasses import dataclass
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sensedrift.report.rendering import environment

_HOSTS = ("127.0.0.1", "localhost", "[::1]")  # with any port, since ssh may forward another
_MOST_BYTES = 32 * 2**20  # A word's 10,000 labels take a fifth of that.


@dataclass
class Guard:
    """The key is in the path. A cookie would go to every port, and so to others on this machine."""

    app: ASGIApp
    key: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_headers())
            await send(message)

        refusal = self._refusal(scope)
        await (PlainTextResponse(*refusal) if refusal else self.app)(scope, receive, sending)

    def _refusal(self, scope: Scope) -> tuple[str, int] | None:
        headers = Headers(scope=scope)
        host, size = headers.get("host", ""), headers.get("content-length", "")
        if host not in _HOSTS and host.rpartition(":")[0] not in _HOSTS:
            return "This page answers only at 127.0.0.1.", 403
        if not compare_digest(scope["path"][1:].partition("/")[0].encode(), self.key.encode()):
            return "Use the address that `sensedrift open` printed. Each start has a new one.", 403
        if scope["method"] in ("GET", "HEAD"):
            return None
        if headers.get("origin") != f"http://{host}":
            return "Only the study's own pages may change it.", 403
        if not size.isdecimal() or int(size) > _MOST_BYTES:
            return f"A change can have {_MOST_BYTES // 2**20} MB, and must state its size.", 413
        return None


def _headers() -> dict[str, str]:
    hashes: list[str] = environment().globals["script_hashes"]  # type: ignore[assignment]
    scripts = " ".join(f"'sha256-{digest}'" for digest in hashes)
    return {
        "Content-Security-Policy": f"default-src 'none'; script-src 'self' {scripts}; "
        "style-src 'self' 'unsafe-inline'; img-src data:; connect-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
    }
