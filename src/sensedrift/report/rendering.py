"""The templates, in which every value is text unless it is marked as safe."""

import base64
import hashlib
from functools import cache

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from sensedrift.terminal import without_controls

# Okabe and Ito's colours, which the colour-blind can tell apart.
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#8a8f98"
PALETTE = [BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


def probability(value: float) -> str:
    return "" if pd.isna(value) else "<0.001" if value < 0.001 else f"{value:.3f}"


def percent(share: float) -> str:
    """Format a probability as a percentage from 1 to 99, so that it never claims certainty."""
    return "" if pd.isna(share) else f"{min(0.99, max(0.01, share)):.0%}"


def verdict(changed: int | None) -> str:
    return "undecided" if pd.isna(changed) else "yes" if changed else "no"


@cache
def _environment() -> Environment:
    loader = PackageLoader("sensedrift.report")
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_cell,
    )
    # A page lets the browser run these scripts and no other.
    names = environment.list_templates(["js"])
    scripts = {name: loader.get_source(environment, name)[0].replace("\r", "") for name in names}
    digests = (hashlib.sha256(script.encode()).digest() for script in scripts.values())
    hashes = [base64.b64encode(digest).decode() for digest in digests]
    environment.globals.update(scripts=scripts, script_hashes=hashes)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": ",:"}
    environment.filters.update(probability=probability, percent=percent, verdict=verdict)
    environment.tests.update(known=pd.notna)
    return environment


def _cell(value: object) -> object:
    if value is None or value is pd.NA or (isinstance(value, float) and value != value):
        return ""
    if type(value) is str:  # Markup is left alone.
        return without_controls(value)
    return f"{value:.3f}" if isinstance(value, float) else value
