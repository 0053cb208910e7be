"""The workbench's addresses. Pages are fetched, and changes are posted as JSON."""

from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from sensedrift.config.loading import checked
from sensedrift.config.sources import Target
from sensedrift.errors import InputError
from sensedrift.layout import NOTICE
from sensedrift.study.editing.targets import as_formerly
from sensedrift.study.planning.edits import Change
from sensedrift.study.session import Session
from sensedrift.workbench import reviewing
from sensedrift.workbench.bench import Bench
from sensedrift.workbench.guard import Guard
from sensedrift.workbench.jobs import message_of
from sensedrift.workbench.pages import Pages
from sensedrift.workbench.reading import Filters


class Asked(Filters):
    """All that a request can say, in its query or its body."""

    word: str = ""
    forms: str = ""
    pos: str | None = None
    case: bool = False
    sense: int | None = None
    page: int = Field(1, ge=1)
    use: str = ""
    reach: int = Field(5, ge=0)
    key: str = ""  # of a sense
    job: str = ""
    change: Literal["add", "discover", "count"] = "add"
    rows: list[dict[str, str]] = []

    @property
    def target(self) -> Target:
        keys = {"forms": self.forms, "pos": self.pos, "case_sensitive": self.case}
        return checked(Target, {"name": self.word, **keys}, "the word", None)

    @property
    def filters(self) -> Filters:
        return Filters(**{name: getattr(self, name) for name in Filters.model_fields})


def application(session: Session, key: str) -> ASGIApp:
    bench = Bench(session)
    pages = Pages(bench, f"/{key}/")

    def study(asked: Asked) -> str:
        target = as_formerly(session.config, asked.target, session.plan())
        if (change := Change(asked.change)) == Change.ADD:
            reading = pages.reading()
            found = reading.concordance(pages.target(target).searched)
            if not (found.text.origins["period"].to_numpy()[found.origins] >= 0).any():
                raise InputError(f'"{target.name}" has no use in the study, so it was not added.')
        bench.study(target, change)
        return pages.address("words/senses", word=target.name)

    def remove(asked: Asked) -> str:
        bench.remove(asked.word)
        return pages.address("")

    def revision() -> str:
        return " ".join([bench.revision, *(job.id for job in list(bench.jobs.listed))])

    def status(_: Asked) -> dict[str, Any]:
        return {"jobs": [job.shown() for job in list(bench.jobs.listed)], "revision": revision()}

    def answer(asked: Asked) -> str:
        return pages.dressed(pages.word(asked.word, bench.standing_with(asked.word)), "")

    def following(asked: Asked) -> list[reviewing.Line]:
        before = bench.word(asked.word)
        return reviewing.following(before, bench.tried(asked.word, asked.rows), asked.key)

    shown: dict[str, Callable[[Asked], str]] = {
        "": lambda _: pages.home(),
        "words/senses": lambda asked: pages.word(asked.word, bench.standing()),
        "concordance": lambda a: pages.concordance(a.target, a.filters, a.sense, a.page, a.change),
        "document": lambda asked: pages.document(asked.use, asked.word, asked.reach),
        "discovery": lambda asked: pages.discovery(asked.page),
    }
    posted: dict[str, Callable[[Asked], object]] = {
        "status": status,
        "study": study,
        "remove": remove,
        "compute": lambda asked: bench.compute(asked.word or None),
        "read": lambda _: bench.read_corpus(),
        "discover": lambda _: bench.discover(),
        "cancel": lambda asked: bench.jobs.cancel(asked.job),
        "acts": lambda asked: bench.save(asked.word, asked.rows),
        "answer": answer,
        "following": following,
        "doubtful": lambda asked: reviewing.least_sure(bench.word(asked.word)),
        "first": lambda asked: reviewing.first_uses(bench.word(asked.word), asked.key),
    }

    def page_route(name: str) -> Route:
        def endpoint(request: Request) -> Response:
            query = request.query_params
            given = {n: v for n, v in query.items() if v} | {"values": query.getlist("values")}
            try:
                before = revision()
                return HTMLResponse(pages.dressed(shown[name](Asked.model_validate(given)), before))
            except Exception as error:
                message, code = _failure(error)
                page = pages.render("failure.html", message=message, word=query.get("word", ""))
                return HTMLResponse(pages.dressed(page, ""), code)

        return Route(f"/{name}", endpoint)

    def post_route(name: str) -> Route:
        def respond(body: bytes) -> Response:
            try:
                return JSONResponse(posted[name](Asked.model_validate_json(body)))
            except Exception as error:
                return PlainTextResponse(*_failure(error))

        async def endpoint(request: Request) -> Response:
            return await run_in_threadpool(respond, await request.body())

        return Route(f"/{name}", endpoint, methods=["POST"])

    routes = [
        *map(page_route, shown),
        *map(post_route, posted),
        Route("/NOTICE.txt", PlainTextResponse(NOTICE.read_bytes())),
        Mount("/static", StaticFiles(packages=[(__package__, "static")])),
    ]
    return Guard(Starlette(routes=[Mount(f"/{key}", routes=routes)]), key)


def _failure(error: Exception) -> tuple[str, int]:
    """Give the message and the status for an error."""
    if isinstance(error, ValidationError) and error.title == Asked.__name__:
        problem = error.errors()[0]
        return f"Error: {'.'.join(map(str, problem['loc'])):.40}: {problem['msg']}.", 400
    return message_of(error), 400 if isinstance(error, InputError) else 500
