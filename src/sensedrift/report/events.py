"""Events in words. The tables, the pages and the terminal all take theirs from here."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sensedrift.change.kinds import ChangeKind
from sensedrift.change.timeline import Timeline
from sensedrift.report.rendering import probability
from sensedrift.report.stored import SenseSummary, Summary
from sensedrift.senses.profile import Example, Profile, Row
from sensedrift.store.frames import typed

SUPPORTED = 0.7  # of the resamples, for a date to be stated without a doubt
TIMING_COLUMNS = dict.fromkeys(["target", "role", "period_a", "period_b"], "str")
TIMING_COLUMNS |= {"support": "float64"} | dict.fromkeys(["gained", "lost", "gaps"], "str")

_TOLD = dict.fromkeys(["sense_name", "label", "example", "citation", "use_id"], "str")
_SIDE = 70  # characters on each side of the word


def summaries(word: Profile, timeline: Timeline) -> Iterator[SenseSummary]:
    counts = timeline.counts(word.senses)
    sizes = np.delete(counts, word.set_aside, axis=1).sum(axis=1)
    shares = list(timeline.shares(counts, sizes))
    for sense in word.senses:
        uses = [word.uses[row] for row in sense["typical_by_period"]]
        uses.sort(key=lambda use: -len(use.token.text))  # A period keeps its last, the shortest.
        examples = ((use, Example.of(use)) for use in uses)
        yield SenseSummary(
            name=sense["name"],
            label=word.label(sense),
            shares=[row["share"] for row in shares if row["sense"] == sense["sense"]],
            examples={str(u.period): (e.near(_SIDE, "[]"), e.source, u.id) for u, e in examples},
        )


def with_senses(events: pd.DataFrame, words: Mapping[str, Summary]) -> pd.DataFrame:
    """Add each event's sense's name, and a typical use from the period in which it is commoner."""
    rows = []
    for event in events.to_dict("records"):
        sense = words[event["target"]].senses[event["sense"]]
        period = event["period_b" if rises(event) else "period_a"]
        rows.append((sense.name, sense.label, *sense.examples[period]))
    return events.reset_index(drop=True).join(typed(rows, _TOLD))


def rises(event: Mapping[Any, Any]) -> bool:
    return bool(event["share_b"] > event["share_a"])


def movement(event: Row) -> str:
    """Say what an event's sense did, as the rest of a sentence that begins with its name."""
    early, late = (f"{event[f'share_{s}']:.0%} in {event[f'period_{s}']}" for s in "ab")
    if pd.isna(event["since"]):  # Groups have no order.
        return f"has {late}, and {early}" if rises(event) else f"has {early}, and {late}"
    verb = "rose" if rises(event) else "fell"
    if (event["until"], event["since"]) == (event["period_a"], event["period_b"]):
        return f"{verb} from {early} to {late}"
    doubt = "perhaps " * (event["support"] < SUPPORTED)
    shares = f"from {event['share_a']:.0%} to {event['share_b']:.0%}"
    return f"{verb} {shares}, {doubt}from {event['since']} on"


def evidence(event: Row) -> str:
    """Give the counts behind an event, its interval, its date's support and its test."""
    counts = (
        f"{event[f'uses_{s}']} of {event[f'n_{s}']} uses in {event[f'period_{s}']}" for s in "ab"
    )
    low, high = sorted(
        100 * event[end] * (1 if rises(event) else -1) for end in ("ci_low", "ci_high")
    )
    parts = [" and ".join(counts), f"a difference of {low:.0f} to {high:.0f} points (95% interval)"]
    if pd.notna(event["q"]):
        parts.append(f"p {probability(event['p'])}, q {probability(event['q'])}")
    if (event["until"], event["since"]) != (event["period_a"], event["period_b"]) and pd.notna(
        event["since"]
    ):
        parts.append(f"{event['support']:.0%} of resamples agree on the date")
    return "; ".join(parts)


def by_target(events: pd.DataFrame) -> dict[str, list[Row]]:
    """List each word's events, without repeats. The first gives its headline."""
    rows: list[Any] = events.to_dict("records")
    distinct, seen = dict[str, list[Row]](), defaultdict[object, set[str]](set)
    for row in rows:
        kinds = seen[row["target"], row["sense"], rises(row) and pd.notna(row["since"])]
        if not kinds or row["kind"] not in {*kinds, ChangeKind.SHIFT, ChangeKind.OTHER_SHARES}:
            distinct.setdefault(row["target"], []).append(row)
        kinds.add(row["kind"])
    return distinct


def timing(events: list[Row]) -> Row:
    """Give a word's cells of `timing.tsv`."""
    if not events or pd.isna((first := events[0])["since"]):
        return {}
    row = {"period_a": first["until"], "period_b": first["since"], "support": first["support"]}
    kinds = (
        ("gained", ChangeKind.NEW_SENSE, "from", "since"),
        ("lost", ChangeKind.LOST_SENSE, "until", "until"),
    )
    for column, kind, word, date in kinds:
        of_kind = (event for event in events if event["kind"] == kind)
        row[column] = ", ".join(f"{_called(event)} {word} {event[date]}" for event in of_kind)
    return row


def _called(event: Row) -> str:
    return f"sense {event['sense']}" + f" ({event['sense_name']})" * pd.notna(event["sense_name"])
