"""The verdicts in plain words. The report and the terminal both take theirs from here."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from sensedrift.change.binary import ALONE, BY_SENSES
from sensedrift.change.documents import BY_SENTENCE, TOO_FEW, TOO_MANY_WORDS, UNTESTABLE
from sensedrift.change.probability import LIKELY
from sensedrift.change.ranking import by_word
from sensedrift.report.prose import ARTEFACT
from sensedrift.report.rendering import percent
from sensedrift.text.condition import UNLIKE
from sensedrift.uses.documents import MIN_DOCUMENTS

SUPPORTED = 0.7  # of the resamples, for a date to be named

_PLACED = 100  # words. If all were told their place, one more word would rewrite every page.
_CAVEATS = {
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
    "too few random words": "Some words are undecided, because too few ordinary words have enough "
    "uses to be compared with them. Raise random_words.",
    BY_SENTENCE: "Some sentences come without their documents, so the test cannot tell if "
    "a few authors are behind a difference.",
}


@dataclass
class Story:
    """A run's ranking in words. `change` is that section of its config."""

    ranking: pd.DataFrame
    change: Mapping[str, Any]
    grouped: bool

    def __post_init__(self) -> None:
        self.words = by_word(self.ranking).dropna(subset="score")
        self._rows = {
            row["target"]: row | {"place": place}
            for place, row in enumerate(self.words.to_dict("records"), 1)
        }
        self._notes = self.ranking.dropna(subset="note").groupby("target")["note"].first().to_dict()
        undecided = self.ranking["changed"].isna() & self.ranking["score"].notna()
        self._undecided = Counter(self.ranking.loc[undecided, "target"])
        self._gained = "has a sense in only one group" if self.grouped else "gained or lost a sense"

    def row(self, target: str) -> dict[Any, Any] | None:
        """Give the row that ranks the target."""
        return self._rows.get(target)

    def headline(self) -> str:
        changed, words = self.words["changed"], len(self.words)
        if not words:
            return "No word has a score."
        if changed.isna().all():
            return "The word is undecided." if words == 1 else f"All {words} words are undecided."
        verb, undecided = "differ" if self.grouped else "changed", changed.isna().sum()
        rest = f", and {undecided} {'is' if undecided == 1 else 'are'} undecided" * bool(undecided)
        return f"{changed.sum()} of {words} word{'s' * (words > 1)} {verb}{rest}."

    @cached_property
    def rule(self) -> str:
        """The rule that gave the verdicts, in words."""
        rules = " ".join(self.words["rule"].dropna().unique())
        counts = f"A word counts as {'different' if self.grouped else 'changed'} if"
        tested = f"chance does not explain the difference (q is below {self.change['fdr']:g})"
        if "significant_and_probable" in rules:
            return f"{counts} {tested}, and more likely than not it {self._gained}."
        if "significant_and_unusual" in rules:
            ordinary = f"{self.change['percentile']:g}% of ordinary words"
            return f"{counts} {tested}, and it is greater than that of {ordinary}."
        if rules == "significant":
            return (
                f"{counts} {tested}. Nearly every word passes that, since styles and topics "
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
            why = f": {row['note']}" if pd.notna(row["note"]) else ""
            return f"Whether “{target}” {changed} {span} is undecided{why}."
        if row["changed"]:
            kind = str(row.get("kind"))
            doubt = f", but that is a {kind}" * kind.startswith(ARTEFACT)
            return f"“{target}” {changed}{', most clearly' * (pairs > 1)} {span}{doubt}."
        even = ", where it scores highest" * (pairs > 1)
        what = "difference" if self.grouped else "change"
        others = self._undecided[target]
        rest = f" {others} of its {pairs} comparisons {'is' if others == 1 else 'are'} undecided."
        return (
            f"No {what} of meaning is shown for “{target}”: {span}{even}, {self._why_not(row)}."
            + rest * bool(others)
        )

    def standing(self, target: str) -> Iterator[str]:
        """Yield the sentences after the opening: the word's place, and its probability."""
        if row := self._rows.get(target):
            if len(self._rows) > 1 and row["place"] <= _PLACED:
                yield f"Its score is number {row['place']} of {len(self._rows)}."
            if pd.notna(likely := row.get("probability")):
                yield f"The probability that it {self._gained} is {percent(likely)}."

    def _why_not(self, row: Mapping[Any, Any]) -> str:
        if row["rule"].startswith("significant") and row["q"] >= self.change["fdr"]:
            return "chance could explain the difference"
        if row["rule"].endswith(BY_SENSES):
            return "it has the same senses"
        if "above" in row["rule"]:
            return "it does not stand out among the other words"
        if row["rule"] == "significant_and_probable" and row["probability"] < LIKELY:
            return "its contexts differ, but its senses are probably the same"
        return "it differs no more than ordinary words do"


def date_of(rows: list[dict[str, Any]], likeliest: Mapping[str, Any]) -> str:
    """When a word changed, if its `rows` of the ranking and the resamples agree on one step."""
    decided = (row for row in rows if pd.notna(row["changed"]))
    changed = [(row["period_a"], row["period_b"]) for row in decided if row["changed"]]
    if len(rows) < 2 or not (changed and likeliest):
        return ""
    a, b, support = (likeliest[key] for key in ("period_a", "period_b", "support"))
    if support < SUPPORTED or (a, b) not in changed:
        return "The uses do not point to a single date."
    return f"The largest step is from {a} to {b}, in {support:.0%} of resamples of the documents."
