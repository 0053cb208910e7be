"""The report's charts as files of their own."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from html import unescape
from pathlib import Path

import regex
import vl_convert

from sensedrift.errors import InputError
from sensedrift.naming import safe_name
from sensedrift.store.files import replacing
from sensedrift.study.run import Run

_CHART = regex.compile(r"(?s)<svg xmlns=.*?</svg>")  # A page's text has no unescaped bracket.
_LINK = regex.compile(r"</?a\b[^>]*>")
_NAME = regex.compile(r'data-name="([^"]*)"')
_PNG_SCALE = 4  # over 300 dots an inch, at a chart's own size


def save_figures(run: Run, words: list[str], kind: str, folder: Path) -> int:
    """Save all the charts or none, and return how many. No file is overwritten."""
    report = run.results / "report"
    names = [run.profile(word).name.target for word in words] or run.targets
    pages = [(name, report / "words" / f"{safe_name(name)}.html") for name in dict.fromkeys(names)]
    pages += [("overview", report / "index.html")] * (not words)
    if lacking := next((name for name, page in pages if not page.exists()), None):
        raise InputError(f'the report has no page for "{lacking}".')
    named, charts = Counter[str](), {}
    for name, chart in (pair for word, page in pages for pair in _charts(word, page)):
        named[name.casefold()] += 1
        number = f" ({named[name.casefold()]})" * (named[name.casefold()] > 1)
        charts[folder / f"{name}{number}.{kind}"] = chart
    if taken := next((file for file in charts if file.exists()), None):
        raise InputError(f"{taken} exists already. Move it, or name another folder with --output.")
    with ExitStack() as written:
        for file, chart in charts.items():
            written.enter_context(replacing(file)).write_bytes(_drawn(chart, kind))
    return len(charts)


def _charts(word: str, page: Path) -> Iterator[tuple[str, str]]:
    for chart in _CHART.findall(page.read_text("utf-8")):
        name = f"{word} {unescape(match[1]) if (match := _NAME.search(chart)) else 'chart'}"
        plain = regex.sub(r"[^\w-]+", "_", name).strip("_")
        yield plain.encode()[:200].decode(errors="ignore"), _LINK.sub("", chart)


def _drawn(chart: str, kind: str) -> bytes:
    if kind == "png":
        return bytes(vl_convert.svg_to_png(chart, scale=_PNG_SCALE))
    return bytes(vl_convert.svg_to_pdf(chart)) if kind == "pdf" else chart.encode()
