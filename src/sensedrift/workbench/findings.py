"""The pages that make a finding fit for a paper: its audit, its rivals and its figures."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sensedrift.config.sources import Target
from sensedrift.errors import InputError
from sensedrift.report.figures.drawing import Drawing
from sensedrift.report.figures.files import file_stem, picture
from sensedrift.report.figures.layout import Figure, Layout
from sensedrift.report.rivals import Rivalry, rival_label
from sensedrift.report.stored import PAGE, Wording
from sensedrift.report.workbooks import workbook
from sensedrift.spelling import fold
from sensedrift.store.tsv import as_tsv
from sensedrift.study.batches import Batch, batch_of, nothing_left
from sensedrift.study.figures import figures_of, rivalry_of
from sensedrift.study.live import label_warnings
from sensedrift.workbench.bench import Bench
from sensedrift.workbench.pages import Pages
from sensedrift.workbench.standing import Standing

_AUDIT = re.compile("(?s)<!--audit-->.*<!--/audit-->")


class Download(NamedTuple):
    name: str
    content: bytes


@dataclass
class Findings:
    bench: Bench
    pages: Pages

    def audit(self, name: str) -> str:
        if name not in (standing := self.bench.standing()).summaries:
            return self.pages.word(name, standing)
        word, summary = standing.words[name], standing.summaries[name].audit
        results = _AUDIT.search(word.presented.column(PAGE)[0])
        agreement = summary and summary.agreement
        return self.pages.render(
            "auditing.html",
            word=name,
            language=standing.plan.config.language,
            is_counted=word.is_counted,
            senses=list(word.profile().names.values()),
            results=results[0] if results else "",
            waiting=agreement.disputed - agreement.ruled if agreement else 0,
            annotators=standing.plan.annotators,
            warnings=label_warnings(word, standing.plan),
        )

    def batch(self, name: str, annotator: str, size: int, *, rulings: bool) -> Batch:
        standing = self.bench.standing_with(name)
        return batch_of(standing.words[name], standing.plan, annotator, size, rulings=rulings)

    def batch_file(self, name: str, annotator: str, size: int, *, rulings: bool) -> Download:
        table, choices, _ = self.batch(name, annotator, size, rulings=rulings)
        if not len(table):
            raise InputError(nothing_left(name, annotator, rulings=rulings))
        stem = file_stem(name, "rulings" if rulings else annotator)
        return Download(f"{stem}.xlsx", workbook(table, choices))

    def rivals(self, name: str) -> str:
        """List the comparisons, and show the one of this name."""
        config = (standing := self.bench.standing()).plan.config
        name = next((known for known in config.rivals if fold(known) == fold(name)), "")
        rivals, section = config.rivals.get(name, {}), ""
        labels = [rival_label(*rival) for rival in rivals.items()]
        if waiting := [word for word in rivals if word in standing.waiting]:
            for word in set(waiting) - self.bench.jobs.failures.keys():
                self.bench.compute(word)
        elif rivals:
            rivalry = self._rivalry(standing, name, Layout())
            _, section = rivalry.tested(config.seed, config.change.fdr)
            labels = list(rivalry.rivals) or labels
        failures = self.bench.jobs.failures
        return self.pages.render(
            "comparing.html",
            name=name,
            comparisons=list(config.rivals),
            rivals=dict(zip(rivals, labels, strict=True)),
            waiting={word: failures.get(word) for word in waiting},
            section=section,
            senses={
                w: [s.name for s in of.senses if s.name] for w, of in standing.summaries.items()
            },
        )

    def near(self, name: str, number: int | None) -> str:
        """Offer a sense's near words as its rivals, each with its rate in each period."""
        if name not in (standing := self.bench.standing()).summaries:
            return self.pages.word(name, standing)
        profile, reading = standing.words[name].profile(), self.pages.reading()
        if number is None or not 0 <= number < len(profile.senses) or reading.config.ready_made:
            raise InputError(f'"{name}" has no such sense in running text.')
        sense = profile.senses[number]
        words = (self.pages.target(Target(name=word)) for word in [name, *sense["near_words"]])
        rates = {word.name: reading.rates(reading.concordance(word.searched)) for word in words}
        about = {"word": name, "sense": sense["name"], "label": profile.label(sense)}
        comparisons = list(standing.plan.config.rivals)
        return self.pages.render(
            "near.html",
            **about,
            rates=rates,
            periods=list(reading.periods),
            comparisons=comparisons,
        )

    def figures(self, word: str, comparison: str, layout: Layout) -> str:
        standing = self.bench.standing()
        if not comparison and word not in standing.summaries:
            return self.pages.word(word, standing)
        senses, figures = self._figures(standing, word, comparison, layout)
        query = {"word": word, "comparison": comparison} | layout.model_dump(exclude_defaults=True)
        query |= {"bins": "period"} if layout.bins == 0 else {}
        query |= {"untitled": layout.title == ""}
        about = {"word": word, "comparison": comparison, "unit": standing.plan.config.unit}
        return self.pages.render(
            "figures.html",
            **about,
            senses=senses,
            figures=list(figures),
            layout=layout,
            query=query,
        )

    def figure_file(
        self, word: str, comparison: str, layout: Layout, name: str, kind: str
    ) -> Download:
        standing = self.bench.standing() if comparison else self.bench.standing_with(word)
        _, figures = self._figures(standing, word, comparison, layout)
        if not (figure := next((figure for figure in figures if figure.name == name), None)):
            raise InputError(f'there is no figure "{name:.100}".')
        content = as_tsv(figure.table).encode() if kind == "tsv" else picture(figure.svg, kind)
        owner = f"{comparison} rivals" if comparison else word
        return Download(f"{file_stem(owner, name)}.{kind}", content)

    def _figures(
        self, standing: Standing, word: str, comparison: str, layout: Layout
    ) -> tuple[list[tuple[int, str]], Iterable[Figure]]:
        """Give the senses to choose among, by their numbers, and the figures."""
        if comparison:
            if (rivalry := self._rivalry(standing, comparison, layout)).fault:
                raise InputError(rivalry.fault)
            return list(enumerate(rivalry.rivals)), rivalry
        config = standing.plan.config
        about = _drawing(standing, layout), config.change.min_uses, Wording.of(config).columns
        figures = figures_of(standing.words[word], *about)
        return [(number, look.name) for number, look in figures.looks.items()], figures

    def _rivalry(self, standing: Standing, name: str, layout: Layout) -> Rivalry:
        if name not in (comparisons := standing.plan.config.rivals):
            raise InputError(f'there is no comparison "{name:.100}".')
        return rivalry_of(name, comparisons[name], standing.words, _drawing(standing, layout))


def _drawing(standing: Standing, layout: Layout) -> Drawing:
    config = standing.plan.config
    return Drawing(config.data.title, list(standing.plan.periods), config.unit, layout)
