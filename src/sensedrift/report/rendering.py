"""The templates, in which every value is text unless it is marked as safe."""

import base64
import hashlib
from functools import cache

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from sensedrift.change.documents import BY_SENTENCE, TOO_FEW
from sensedrift.corpora.condition import UNLIKE
from sensedrift.terminal import without_controls
from sensedrift.uses.documents import MIN_DOCUMENTS

# Okabe and Ito's colours, which the colour-blind can tell apart.
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#8a8f98"
PALETTE = [BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


def probability(value: float) -> str:
    return "" if pd.isna(value) else "<0.001" if value < 0.001 else f"{value:.3f}"


def percent(share: float) -> str:
    """It never claims certainty."""
    return "" if pd.isna(share) else f"{min(0.99, max(0.01, share)):.0%}"


def verdict(changed: int | None) -> str:
    return "undecided" if pd.isna(changed) else "yes" if changed else "no"


def caveat(ranked: pd.DataFrame) -> str:
    """What must be said beside these verdicts. Another rule can decide an untested word."""
    notes = ranked["note"].fillna("")
    said = "\n".join(notes[ranked["changed"].isna() | ~notes.str.contains(TOO_FEW)])
    caveats = {
        f"{TOO_FEW} to test it": "Some words are undecided, because a few documents cannot tell "
        f"their authors from what is compared. A word needs uses in {MIN_DOCUMENTS} documents on "
        "each side. Add texts, and give each book or letter a file or a row of its own.",
        f"{TOO_FEW} to test so many": "Some words are undecided, because so few documents cannot "
        "rule out chance among so many words. Add texts, or name fewer words.",
        UNLIKE: "Some words are undecided, because the texts are unlike in their "
        "spelling, errors, capitals or punctuation, which alone makes words differ. Their notes "
        'have the figures. Even that out, or set "change: {withhold: false}".',
        BY_SENTENCE: "A text is one file of shuffled sentences, so the test cannot tell if "
        "a few authors are behind a difference.",
    }
    return " ".join(text for note, text in caveats.items() if note in said)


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
    # A page lets the browser run this script and no other.
    script = loader.get_source(environment, "report.js")[0].replace("\r", "")
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    environment.globals.update(script=script, script_hash=script_hash)
    environment.filters.update(
        probability=probability, percent=percent, verdict=verdict, caveat=caveat
    )
    environment.tests.update(known=pd.notna)
    return environment


def _cell(value: object) -> object:
    if value is None or value is pd.NA or (isinstance(value, float) and value != value):
        return ""
    if type(value) is str:  # Markup is left alone.
        return without_controls(value)
    return f"{value:.3f}" if isinstance(value, float) else value
