"""The workbench's pages. They extend the report's, less what is only true of a file."""

import re
from contextlib import suppress
from functools import cache, partial
from threading import Lock, Thread
from typing import Any
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader

from sensedrift.config.sources import Target
from sensedrift.report.overview import ranking_values
from sensedrift.report.rendering import environment
from sensedrift.senses.profile import Example
from sensedrift.spelling import match_names
from sensedrift.store.store import NotCachedError
from sensedrift.study.editing.targets import listed_as
from sensedrift.study.live import label_warnings
from sensedrift.study.planning.edits import Change
from sensedrift.study.planning.words import settle_target
from sensedrift.workbench.bench import ALL, CORPUS, DISCOVERY, Bench
from sensedrift.workbench.reading import Filters, Reading
from sensedrift.workbench.standing import Standing

_LINES, _RANKED = 50, 100  # on a page
_ONLY_IN_REPORT = re.compile("(?s)<!--report-->.*?<!--/report-->")


class Pages:
    def __init__(self, bench: Bench, base: str) -> None:
        self._bench, self._base = bench, base
        self._reading: tuple[str, Reading] | None = None
        self._opening = Lock()
        self._load_models = cache(partial(self._in_background, lambda chain: chain.load_models()))
        self._in_background(lambda _: self.reading().concordance(Target(name="saw")))

    def address(self, page: str, /, **query: object) -> str:
        given = {name: value for name, value in query.items() if value not in (None, "", False)}
        return f"{self._base}{page}{'?' * bool(given)}{urlencode(given, doseq=True)}"

    def reading(self) -> Reading:
        """Open the text, anew if it has changed. If it is still to be read, that is begun."""
        plan = self._bench.session.plan()
        about = {"data", "language", "lemmatize", "deal_by", "groups"}
        checksums = [plan.checksums[str(file)] for file in plan.files["data"]]
        key = repr((plan.config.model_dump(include=about), plan.periods, checksums))
        with self._opening:
            if not self._reading or self._reading[0] != key:
                try:
                    self._reading = key, self._bench.session.read(Reading)
                except NotCachedError:
                    if CORPUS not in self._bench.jobs.failures:
                        self._bench.read_corpus()
                    raise
            return self._reading[1]

    def home(self) -> str:
        standing, ranking = self._bench.standing(), {}
        plan, failures = standing.plan, self._bench.jobs.failures
        pages = {name: self.address("words/senses", word=name) for name in standing.names}
        if standing.story and standing.summaries and len(plan.periods) > 1:
            ranking = ranking_values(standing.story, standing.summaries, pages, plan.timeline)
        return self.render(
            "home.html",
            **{"story": None, "pages": pages} | ranking,
            standing=standing,
            config=plan.config,
            periods=plan.periods,
            failures={name: failures[name] for name in standing.waiting if name in failures},
            **self._state(ALL),
        )

    def word(self, name: str, standing: Standing) -> str:
        """Give a studied word's page. One that waits is begun, unless it has failed."""
        bench = self._bench
        if name not in standing.summaries:
            if name in standing.names and name not in bench.jobs.failures:
                bench.compute(name)
            is_listed = name in standing.names
            return self.render("waiting.html", word=name, is_listed=is_listed, **self._state(name))
        self._load_models()
        word = standing.words[name]
        about = {"word": name, "studied": word, "standing": standing}
        tools = self.render("tools.html", **about, warnings=label_warnings(word, standing.plan))
        return standing.page(name).replace("<!--tools-->", tools, 1)

    def concordance(
        self, typed: Target, filters: Filters, sense: int | None, page: int, change: str
    ) -> str:
        """The `change` is how the word would be studied, which depends on where it was found."""
        standing, target = self._bench.standing(), self.target(typed)
        try:
            found = (reading := self.reading()).concordance(target.searched)
        except NotCachedError:
            return self.render("unread.html", word=target.name, **self._state(CORPUS))
        rows, senses, labels = reading.rows(found, filters), None, {}
        is_studied = target.name in standing.names and target == self.target(
            Target(name=target.name)
        )
        if is_studied and (word := standing.words.get(target.name)):
            uses, profile = word.occurrences if word.is_counted else word.uses, word.profile()
            senses = found.looked_up(uses.set_index("use_id")["sense"].dropna().to_dict())
            labels = {row["sense"]: profile.label(row) for row in profile.senses}
            rows = rows if sense is None else rows[senses[rows] == sense]
        page, last, span = _paged(len(rows), _LINES, page)
        shown = rows[span]
        lines = [
            (use.id, Example.of(use), None if senses is None else labels.get(senses[row]))
            for row, use in zip(shown, found.uses(shown), strict=True)
        ]
        keys = {"word": typed.name, "pos": typed.pos, "case": typed.case_sensitive}
        keys["forms"] = "|".join(typed.forms)
        keys |= {"change": change} if change == Change.DISCOVER else {}
        query = keys | filters.model_dump(exclude_defaults=True) | {"sense": sense}
        html = self.render(
            "lines.html",
            **reading.summary(found, target.name),
            **{"config": standing.plan.config, "word": target.name, "keys": keys, "lines": lines},
            **{"filters": filters, "sense": sense, "labels": labels, "query": query},
            **{"total": len(found), "kept": len(rows), "page": page, "last": last},
            is_studied=is_studied,
            is_taken=target.name in standing.names,
            is_sampled=bool(labels) and not standing.words[target.name].is_counted,
        )
        self._load_models()
        return html

    def target(self, typed: Target) -> Target:
        """Give the study's own target for a word that has no keys, and else the word as typed."""
        standing = self._bench.standing()
        name = match_names([typed.name], standing.names).get(typed.name, typed.name)
        spelled = Target(name=name if standing.plan.config.ready_made else typed.name)
        listed = typed.is_bare and listed_as(spelled, standing.plan)
        return listed or settle_target(typed, standing.plan.config)

    def document(self, use_id: str, word: str, reach: int) -> str:
        try:
            passage = (reading := self.reading()).passage(use_id, word, reach)
        except NotCachedError:
            return self.render("unread.html", word="", **self._state(CORPUS))
        about = {"passage": passage, "example": Example.of(passage.use), "reach": reach}
        return self.render("document.html", **about, config=reading.config)

    def discovery(self, page: int) -> str:
        ranked, standing = self._bench.discovered(), self._bench.standing()
        page, last, span = _paged(len(ranked), _RANKED, page)
        shown = {"rows": ranked[span], "total": len(ranked)}
        about = {"page": page, "last": last, "standing": standing}
        return self.render("discovery.html", **shown, **about, **self._state(DISCOVERY))

    def _state(self, subject: str) -> dict[str, Any]:
        jobs = self._bench.jobs
        return {"is_under_way": jobs.has(subject), "failure": jobs.failures.get(subject)}

    def render(self, template: str, **values: Any) -> str:
        return _templates().get_template(template).render(values, address=self.address)

    def dressed(self, page: str, revision: str) -> str:
        """Add the workbench's scripts and header to a page of that `revision`, or a later one."""
        page, is_studied = _ONLY_IN_REPORT.sub("", page), '<p id="tools"' in page
        for gap in "head", "header":
            text = self.render(f"{gap}.html", is_studied=is_studied, revision=revision)
            page = page.replace(f"<!--{gap}-->", text, 1)
        return page

    def _in_background(self, prepare: Any) -> None:
        """Get ready for what is likely to come. A failure will recur when that is asked for."""

        def work() -> None:
            with suppress(Exception):
                self._bench.session.read(prepare)

        Thread(target=work, daemon=True).start()


def _paged(count: int, size: int, wanted: int) -> tuple[int, int, slice]:
    """Give the page to show, the last page, and the rows of the one shown."""
    last = -(-count // size)
    page = min(wanted, max(1, last))
    return page, last, slice(size * (page - 1), size * page)


@cache
def _templates() -> Environment:
    report = environment()
    assert report.loader
    return report.overlay(loader=ChoiceLoader([PackageLoader(__package__), report.loader]))
