"""The workbench's addresses. Pages are fetched, and changes are posted as JSON."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import pandas as pd
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from sensedrift.audit.judgments import Judgment
from sensedrift.config.sources import Target
from sensedrift.errors import InputError
from sensedrift.layout import NOTICE
from sensedrift.spelling import tidy
from sensedrift.store.tsv import as_tsv
from sensedrift.study.editing.judgments import judgments_in
from sensedrift.study.editing.targets import as_formerly
from sensedrift.study.planning.edits import Change
from sensedrift.study.session import Session
from sensedrift.workbench import reviewing
from sensedrift.workbench.asking import LISTS, Asked
from sensedrift.workbench.bench import Bench
from sensedrift.workbench.findings import Download, Findings
from sensedrift.workbench.guard import Guard
from sensedrift.workbench.jobs import message_of
from sensedrift.workbench.pages import Pages


def application(session: Session, key: str) -> ASGIApp:
    bench = Bench(session)
    pages = Pages(bench, f"/{key}/")
    findings = Findings(bench, pages)

    def refuse_unattested(target: Target) -> None:
        found = pages.reading().concordance(pages.target(target).searched)
        if not (found.text.origins["period"].to_numpy()[found.origins] >= 0).any():
            raise InputError(f'"{target.name}" has no use in the study, so it was not added.')

    def study(asked: Asked) -> str:
        target = as_formerly(session.config, asked.target, session.plan())
        if (change := Change(asked.change)) == Change.ADD:
            refuse_unattested(target)
        bench.study(target, change)
        return pages.address("words/senses", word=target.name) * (change != Change.COUNT)

    def add_rival(asked: Asked) -> str:
        """Add a rival, which may be a word that is not studied yet, beside any `word`'s sense."""
        if not (name := tidy(asked.comparison)):
            raise InputError("give the comparison a name.")
        word, _, sense = asked.rival.partition("\t")
        typed = as_formerly(session.config, Asked(word=word).target, session.plan())
        word = pages.target(typed).name
        if new := None if word in bench.standing().names else typed:
            refuse_unattested(typed)
        senses = {asked.word: asked.name} if asked.word else {}
        bench.add_rivals(name, senses | {new.name if new else word: sense}, new)
        return pages.address("rivals", comparison=name)

    def draws(asked: Asked) -> dict[str, Any]:
        table, choices, note = findings.batch(
            asked.word, asked.annotator, asked.size, rulings=asked.rulings
        )
        return {"rows": table.to_dict("records"), "choices": choices, "note": note}

    def judgments(asked: Asked) -> list[Judgment]:
        return judgments_in(
            "the decision.tsv", as_tsv(pd.DataFrame(asked.rows, dtype="str")).encode()
        )

    def hand_in(asked: Asked) -> None:
        bench.judge(rows := judgments_in(asked.name, asked.content))
        for target in {row.target for row in rows}:
            bench.compute(target)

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

    shown: dict[str, Callable[[Asked], str | Download]] = {
        "": lambda _: pages.home(),
        "words/senses": lambda asked: pages.word(asked.word, bench.standing()),
        "concordance": lambda a: pages.concordance(a.target, a.filters, a.sense, a.page, a.change),
        "document": lambda asked: pages.document(asked.use, asked.word, asked.reach),
        "discovery": lambda asked: pages.discovery(asked.page),
        "audit": lambda asked: findings.audit(asked.word),
        "rivals": lambda asked: findings.rivals(asked.comparison),
        "near": lambda asked: findings.near(asked.word, asked.sense),
        "figures": lambda asked: findings.figures(asked.word, asked.comparison, asked.layout),
        "figure": lambda a: findings.figure_file(a.word, a.comparison, a.layout, a.name, a.kind),
        "batch": lambda a: findings.batch_file(a.word, a.annotator, a.size, rulings=a.rulings),
    }
    posted: dict[str, Callable[[Asked], object]] = {
        "status": status,
        "study": study,
        "remove": remove,
        "compute": lambda asked: bench.compute(asked.word or None),
        "read": lambda _: bench.read_corpus(),
        "discover": lambda _: bench.discover(),
        "cancel": lambda asked: bench.jobs.cancel(asked.job),
        "acts": lambda asked: bench.save(asked.word, asked.rows, tidy(asked.annotator)),
        "draws": draws,
        "judge": lambda asked: bench.judge(judgments(asked)),
        "unjudge": lambda asked: bench.judge(judgments(asked), undo=True),
        "hand_in": hand_in,
        "add_rival": add_rival,
        "remove_rival": lambda asked: bench.remove_rival(asked.comparison, asked.word),
        "answer": answer,
        "following": following,
        "doubtful": lambda asked: reviewing.least_sure(bench.word(asked.word)),
        "first": lambda asked: reviewing.first_uses(bench.word(asked.word), asked.key),
    }

    def page_route(name: str) -> Route:
        def endpoint(request: Request) -> Response:
            query = request.query_params
            given = {n: v for n, v in query.items() if v} | {n: query.getlist(n) for n in LISTS}
            try:
                before = revision()
                if isinstance(page := shown[name](Asked.model_validate(given)), str):
                    return HTMLResponse(pages.dressed(page, before))
                saving = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(page.name)}"}
                return Response(page.content, 200, saving, "application/octet-stream")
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
