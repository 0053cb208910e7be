"""A run's charts as files. Those of senses are drawn anew, and come with numbers and captions."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from html import unescape
from pathlib import Path

import pandas as pd

from sensedrift.cli.archives.places import as_source
from sensedrift.errors import InputError
from sensedrift.naming import safe_name
from sensedrift.report.figures.drawing import Drawing
from sensedrift.report.figures.files import file_stem, picture
from sensedrift.report.figures.layout import Figure, Layout
from sensedrift.spelling import fold, match_names
from sensedrift.store.files import replacing
from sensedrift.store.tsv import as_tsv
from sensedrift.study.figures import figures_of, rivalry_of
from sensedrift.study.run import Run
from sensedrift.terminal import say

_CHART = re.compile(r"(?s)<svg xmlns=.*?</svg>")  # A page's text has no unescaped bracket.
_NAME = re.compile(r'data-name="([^"]*)"')
_REDRAWN = ("shares", "frequencies", "audited")  # how their names start


def save_figures(run: Run, names: list[str], layout: Layout, kind: str, folder: Path) -> int:
    """Save all the charts or none, and return how many. No file is overwritten."""
    named, stems = Counter[str](), {}
    for owner, figure in _figures(run, names, layout):
        named[(stem := file_stem(owner, figure.name)).casefold()] += 1
        number = f" ({named[stem.casefold()]})" * (named[stem.casefold()] > 1)
        stems[f"{stem}{number}"] = figure
    if not stems:
        raise InputError("there is nothing to draw.")
    files = (folder / f"{stem}.{kind}" for stem in stems)
    if taken := next(filter(Path.exists, files), None):
        raise InputError(f"{taken} exists already. Move it, or name another folder with --output.")
    with ExitStack() as written:
        for stem, figure in stems.items():
            contents = {kind: picture(figure.svg, kind)}
            if figure.caption:
                contents |= {
                    "tsv": as_tsv(figure.table).encode(),
                    "txt": f"{figure.caption}\n".encode(),
                }
            for ending, content in contents.items():
                if (file := folder / f"{stem}.{ending}").exists() and file.read_bytes() != content:
                    raise InputError(f"{file} exists already. Move it, or name another --output.")
                written.enter_context(replacing(file)).write_bytes(content)
    return len(stems)


def _figures(run: Run, names: list[str], layout: Layout) -> Iterator[tuple[str, Figure]]:
    """Yield the figures with their words or comparisons. A name that is both stands for both."""
    config, report = run.record["config"], run.results / "report"
    unit, comparisons = "group" if run.groups else "period", config.get("rivals", {})
    drawing = Drawing(as_source(config["data"]).title, run.periods, unit, layout)
    columns = [column for column in run.metadata if column != run.groups]
    rivals = [c for c in comparisons if not names or fold(c) in map(fold, names)]
    words = [n for n in names if fold(n) not in map(fold, rivals) or match_names([n], run.targets)]
    for target in dict.fromkeys(run.word(n).name.target for n in words) if names else run.targets:
        figures = figures_of(run.word(target), drawing, config["change"]["min_uses"], columns)
        yield from ((target, figure) for figure in figures)
        yield from _on_page(target, report / "words" / f"{safe_name(target)}.html", layout)
    for name in rivals:
        members = {word: run.word(word) for word in comparisons[name] if word in run.targets}
        if (rivalry := rivalry_of(name, comparisons[name], members, drawing)).fault:
            say(f'Warning: the comparison "{name}" is left out. {rivalry.fault}')
        yield from ((f"{name} rivals", figure) for figure in rivalry)
    if not names:
        yield from _on_page("overview", report / "index.html", layout)


def _on_page(owner: str, page: Path, layout: Layout) -> Iterator[tuple[str, Figure]]:
    """Yield a page's other charts as they are, unless the user has chosen a layout."""
    if layout != Layout():
        return
    if not page.exists():
        raise InputError(f'the report has no page for "{owner}".')
    for chart in _CHART.findall(page.read_text("utf-8")):
        name = unescape(match[1]) if (match := _NAME.search(chart)) else "chart"
        if not name.startswith(_REDRAWN):
            yield owner, Figure(name, chart, pd.DataFrame(), "")
