"""The verdicts in plain words. The report and the terminal both take theirs from here."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from sensedrift.change.binary import ALONE, BY_SENSES
from sensedrift.change.events import BY_USER
from sensedrift.change.kinds import joined_kinds
from sensedrift.change.outcomes import FEW_PEERS, PROBABLE, UNUSUAL
from sensedrift.change.ranking import by_word
from sensedrift.report.events import by_target, movement
from sensedrift.report.rendering import percent
from sensedrift.senses.documents import BY_SENTENCE, TOO_FEW, TOO_MANY_WORDS, UNTESTABLE
from sensedrift.text.condition import UNLIKE
from sensedrift.uses.balance import LEFT_OUT
from sensedrift.uses.documents import MIN_DOCUMENTS

_PLACED = 100  # words. If all were told their place, one more word would rewrite every page.
_CAVEATS = {
    LEFT_OUT: "For some words, balance leaves out a kind of text that does not have them on every "
    "side, so their verdicts say nothing of it. Their notes count those uses.",
    f"{TOO_FEW} to test it": "Some words are undecided, because a few documents cannot tell "
    f"their authors from what is compared. A word needs uses in {MIN_DOCUMENTS} documents on "
    "each side. Add texts, and give each book or letter a file or a row of its own. With "
    "deal_by, it takes as many values of that column.",
    TOO_MANY_WORDS: "Some words are undecided, because so few documents cannot "
    "rule out chance among so many words. Add texts, or name fewer words.",
    UNTESTABLE: "The words are undecided, because this model cannot be tested against chance. For "
    'a verdict by the scores alone, set "change: {verdict: apd}".',
    UNLIKE: "Some words are undecided, because the texts are unlike in their "
    "spelling, errors, capitals or punctuation, which alone makes words differ. Their notes "
    'have the figures. Even that out, or set "change: {withhold: false}".',
    ALONE: "A word is undecided, because this model's verdict compares it with other words, and "
    "there are none. Name more words, or use the default model, which can judge one alone.",
    FEW_PEERS: "Some words are undecided, because too few ordinary words have enough "
    "uses to be compared with them. Raise random_words.",
    BY_SENTENCE: "Some sentences come without their documents, so the test cannot tell if "
    "a few authors are behind a difference.",
}


@dataclass
class Story:
    """A run's ranking in words. `change` is that section of its config."""

    ranking: pd.DataFrame
    events: pd.DataFrame | None  # A study of format 1 or 2 has none.
    change: Mapping[str, Any]
    grouped: bool
    labels: Mapping[tuple[str, int], str] = field(default_factory=dict)  # by target and sense

    def __post_init__(self) -> None:
        self.words = by_word(self.ranking).dropna(subset="score")
        self._rows = {
            row["target"]: row | {"place": place}
            for place, row in enumerate(self.words.to_dict("records"), 1)
        }
        self._notes = self.ranking.dropna(subset="note").groupby("target")["note"].first().to_dict()
        undecided = self.ranking["changed"].isna() & self.ranking["score"].notna()
        self._undecided = Counter(self.ranking.loc[undecided, "target"])
        self._events = {} if self.events is None else by_target(self.events)
        self._what = "difference" if self.grouped else "change"
        self._gained = "has a sense in only one group" if self.grouped else "gained or lost a sense"

    def row(self, target: str) -> dict[Any, Any] | None:
        """Give the row that ranks the target."""
        return self._rows.get(target)

    def events_of(self, target: str) -> list[dict[str, Any]]:
        """List the word's events, with that of its headline first."""
        return self._events.get(target, [])

    def kind(self, target: str) -> str | None:
        """Give the kinds of all the word's events, or else that of its row."""
        kinds = joined_kinds(event["kind"] for event in self.events_of(target))
        return kinds or self._rows.get(target, {}).get("kind")

    def told(self, target: str) -> str:
        """Say in a few words what changed, or why nothing did, or what is still open."""
        if events := self.events_of(target):
            return f"‘{events[0]['label']}’ {movement(events[0])}"
        if not (row := self._rows.get(target)):
            return str(self._notes.get(target, ""))
        if pd.isna(row["changed"]):
            return self.note(row)
        if row["changed"]:
            return "it meets the rule, but has no event"
        others = self._undecided[target]
        rest = f", but {others} other comparison{' is' if others == 1 else 's are'} undecided"
        return self._why_not(row) + rest * bool(others)

    def note(self, row: Mapping[Any, Any]) -> str:
        """Give a row's note, with a sense's label beside its number."""

        def named(match: re.Match[str]) -> str:
            label = self.labels.get((row["target"], int(match[1])))
            return f"{match[0]} (‘{label}’)" if label else match[0]

        return re.sub(r"\bsense (\d+)(?= has)", named, row["note"]) if pd.notna(row["note"]) else ""

    def headline(self) -> str:
        changed, words = self.words["changed"], len(self.words)
        if not words:
            return "No word has a score."
        if changed.isna().all():
            return {1: "The word is", 2: "Both words are"}.get(
                words, f"All {words} words are"
            ) + " undecided."
        verb, undecided = "differ" if self.grouped else "changed", changed.isna().sum()
        rest = f", and {undecided} {'is' if undecided == 1 else 'are'} undecided" * bool(undecided)
        return f"{changed.sum()} of {words} word{'s' * (words > 1)} {verb}{rest}."

    @cached_property
    def rule(self) -> str:
        """The rule that gave the verdicts, in words."""
        rules = " ".join(self.words["rule"].dropna().unique())
        counts = f"A word counts as {'different' if self.grouped else 'changed'} if"
        tested = f"chance does not explain the difference (q is below {self.change['fdr']:g})"
        event = "a sense's share differs widely" if self.grouped else "a sense came, went or moved"
        by_event = tested if self.events is None else f"{event}, {tested}"
        if BY_USER in rules and not (rules := rules.replace(BY_USER, "").strip()):
            return f"{counts} {event} among your senses, and {tested}."
        yours = " A sense of your own needs only the test." * (BY_USER in {*self.words["rule"]})
        if PROBABLE in rules:
            what = f"it {self._gained}" if self.events is None else "it is one of meaning"
            return f"{counts} {by_event}, and more likely than not {what}.{yours}"
        if UNUSUAL in rules:
            ordinary = f"{self.change['percentile']:g}% of ordinary words"
            return f"{counts} {by_event}, and it is greater than that of {ordinary}.{yours}"
        if rules == "significant":
            return (
                f"{counts} {by_event}. Many words pass that, since styles and topics "
                f"{'differ' if self.grouped else 'drift'}: this run has too few random_words to "
                "tell what is ordinary."
            )
        whose = "random words from the corpus" if "random" in rules else "the words in this list"
        above = "well above" if "sd" in rules else "above"
        meets = self._gained if BY_SENSES in rules else f"scores {above} the mean of {whose}"
        if "significant" in rules:
            return f"{counts} {tested}, and it {meets}."
        if BY_SENSES in rules:
            return f"{counts} it {meets}, whatever its score and its q."
        return f"The verdict is relative, and does not use q. {counts} it {meets}." * bool(rules)

    def caveat(self) -> str:
        """What must be said beside these verdicts. Another rule can decide an untested word."""
        notes = self.words["note"].fillna("")
        untested = notes.str.contains(TOO_FEW) | notes.str.contains(UNTESTABLE)
        said = "\n".join(notes[self.words["changed"].isna() | ~untested])
        return " ".join(text for note, text in _CAVEATS.items() if note in said)

    def opening(self, target: str, pairs: int) -> str:
        """State the word's verdict in one sentence. It has a score in so many period `pairs`."""
        if not (row := self._rows.get(target)):
            why = f": {self._notes[target]}" if target in self._notes else ""
            return f"“{target}” has no score{why}."
        a, b, changed = row["period_a"], row["period_b"], "differs" if self.grouped else "changed"
        span = f"between {a} and {b}" if self.grouped else f"from {a} to {b}"
        if pd.isna(row["changed"]):
            why = f": {self.note(row)}" if pd.notna(row["note"]) else ""
            return f"Whether “{target}” {changed} {span} is undecided{why}."
        if row["changed"]:
            if self.events_of(target):
                return f"“{target}” {changed}: {self.told(target)}."
            return f"“{target}” {changed}{', most clearly' * (pairs > 1)} {span}."
        even = ", where it scores highest" * (pairs > 1)
        others = self._undecided[target]
        rest = f" {others} of its {pairs} comparisons {'is' if others == 1 else 'are'} undecided."
        shown = f"No {self._what} of meaning is shown for “{target}”"
        return f"{shown}: {span}{even}, {self._why_not(row)}.{rest * bool(others)}"

    def standing(self, target: str) -> Iterator[str]:
        """Yield the sentences after the opening: the word's place, and its probability."""
        if row := self._rows.get(target):
            if len(self._rows) > 1 and row["place"] <= _PLACED:
                yield f"Its score is number {row['place']} of {len(self._rows)}."
            if pd.notna(likely := row.get("probability")):
                of = (
                    f"that it {self._gained}"
                    if self.events is None
                    else f"of a {self._what} of meaning"
                )
                yield f"The probability {of} is {percent(likely)}."
            if pd.notna(reused := row.get("reused")):
                some = (
                    f"{reused} of the {row['n_a'] + row['n_b']} uses"
                    if reused
                    else "none of the uses"
                )
                doubt = ", which favours a change" * bool(reused)
                yield f"Discovery chose it by {some} that it was tested on{doubt}."

    def _why_not(self, row: Mapping[Any, Any]) -> str:
        if row["rule"] in (BY_USER, PROBABLE, "significant") and self.events is not None:
            whose = "of your senses" if row["rule"] == BY_USER else "sense"
            moved = "differs widely in its share" if self.grouped else "came, went or moved far"
            return f"{'none' if row['rule'] == BY_USER else 'no'} {whose} {moved}"
        of_senses = row["rule"] == UNUSUAL and self.events is not None  # Its q is the senses'.
        if "significant" in row["rule"] and row["q"] >= self.change["fdr"] and not of_senses:
            return "chance could explain the difference"
        if row["rule"].endswith(BY_SENSES):
            return "it has the same senses"
        if "above" in row["rule"]:
            return "it does not stand out among the other words"
        if row["rule"] == PROBABLE:
            return "its contexts differ, but its senses are probably the same"
        return "it differs no more than ordinary words do"
