"""The templates, in which every value is text unless it is marked as safe."""

import base64
import hashlib
from functools import cache
from textwrap import wrap
from unicodedata import east_asian_width

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from sensedrift.terminal import without_controls

# Okabe and Ito's colours, which the colour-blind can tell apart.
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#8a8f98"
BOLD = 1.15  # times the width of plain text
PALETTE = [BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]


def render(template: str, /, **values: object) -> str:
    return environment().get_template(template).render(values)


def probability(value: float) -> str:
    return "" if pd.isna(value) else "<0.001" if value < 0.001 else f"{value:.3f}"


def percent(share: float) -> str:
    """Format a probability as a percentage from 1 to 99, so that it never claims certainty."""
    return "" if pd.isna(share) else f"{min(0.99, max(0.01, share)):.0%}"


def text_width(text: str) -> float:
    """Estimate a text's pixels in a chart, at the size 11. Some systems have a wider font."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if east_asian_width(letter) in ("W", "F") or letter in "MWmw%@…":
        return 11
    return (
        3.7 if letter in " .,:;'’‘!|ijlft" else 6.7 if letter.islower() or letter.isdigit() else 8.4
    )


def lines_of(text: str, pixels: float, most: int | None = None) -> list[str]:
    """Wrap a text for a chart. An ellipsis ends what is too long for `most` lines."""
    for letters in range(
        max(2, len(text) if text_width(text) <= pixels else int(pixels / 4)), 1, -1
    ):
        lines = wrap(text, letters)
        if most and len(lines) > most:
            rest = " ".join(lines[most - 1 :])
            lines[most - 1 :] = [f"{rest[: letters - 1].rstrip()}…"]
        if max(map(text_width, lines), default=0) <= pixels:
            break
    return lines or [""]


def verdict(changed: int | None) -> str:
    return "undecided" if pd.isna(changed) else "yes" if changed else "no"


@cache
def environment() -> Environment:
    loader = PackageLoader("sensedrift.report")
    templates = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_cell,
    )
    # A page lets the browser run these scripts and no other.
    names = templates.list_templates(["js"])
    scripts = {name: loader.get_source(templates, name)[0].replace("\r", "") for name in names}
    digests = (hashlib.sha256(script.encode()).digest() for script in scripts.values())
    hashes = [base64.b64encode(digest).decode() for digest in digests]
    templates.globals.update(scripts=scripts, script_hashes=hashes, lines_of=lines_of, bold=BOLD)
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": ",:"}
    templates.filters.update(probability=probability, percent=percent, verdict=verdict)
    templates.tests.update(known=pd.notna)
    return templates


def _cell(value: object) -> object:
    if value is None or value is pd.NA or (isinstance(value, float) and value != value):
        return ""
    if type(value) is str:  # Markup is left alone.
        return without_controls(value)
    return f"{value:.3f}" if isinstance(value, float) else value
