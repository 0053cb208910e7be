"""A run's results, for the terminal."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from sensedrift.change.ranking import by_word
from sensedrift.report.events import evidence, movement
from sensedrift.report.rendering import percent, probability, verdict
from sensedrift.report.story import Story
from sensedrift.senses.corrections.effects import effect
from sensedrift.senses.frequencies import Frequencies
from sensedrift.senses.profile import SET_ASIDE, UNKNOWN, Example, Profile, Row
from sensedrift.spelling import match_names
from sensedrift.study.planning.audits import with_batch_names
from sensedrift.study.run import Run
from sensedrift.terminal import columns

_TOP = 10
_EFFECTS = {  # the headings of columns of corrections.tsv
    "target": "target",
    "sense": "sense",
    "merged": "merged in",
    "decided": "you decided",
    "uses": "sampled",
    "followed": "of those, followed",
    "occurrences": "occurrences",
    "followed_in_all": "of those, followed",
}
_Q = "q is the false discovery rate: the share of chance findings among differences as clear."


def top_words(run: Run) -> Iterator[str]:
    story = _story(run)
    if len(scored := story.words):
        yield f"\n{story.headline()} The highest score{'s' * (len(scored) > 1)}:"
        yield from _stories(story, scored.head(_TOP))
        yield from filter(None, [story.rule, story.caveat()])
    words = by_word(story.ranking)
    if len(skipped := words[words["score"].isna()]):
        first = skipped.iloc[0]
        others = f" Other words without one: {len(skipped) - 1}." * (len(skipped) > 1)
        yield f'"{first.target}" has no score ({first.note}).{others}'
    if run.record["config"].get("senses") and (run.results / "corrections.tsv").exists():
        yield from _corrections(run.table("corrections"))
    if (run.results / "audit.tsv").exists():
        yield from _audits(run)
    if refound := run.record.get("refound"):
        yield f"Labelled uses that were found again by their words, under new ids: {refound:,}."
    if excluded := run.record.get("excluded"):
        yield f"Uses that you excluded: {excluded:,}."
    batches = [Path(file["path"]) for file in run.record["config"].get("judgments", [])]
    for text in run.record.get("unmatched", []):
        yield f"Warning: {with_batch_names(text, batches)}"


def _stories(story: Story, ranked: pd.DataFrame) -> Iterator[str]:
    rows = [["target", "score", "differs" if story.grouped else "changed", ""]]
    for word in ranked.to_dict("records"):
        target = word["target"]
        rows.append([target, f"{word['score']:.3f}", verdict(word["changed"]), story.told(target)])
        rows += (["", "", "", _quoted(event)] for event in story.events_of(target)[:1])
    return columns(rows)


def _quoted(event: Row) -> str:
    return f"  {event['example']} ({event['citation']})"


def _corrections(effects: pd.DataFrame) -> Iterator[str]:
    if len(effects):
        yield "\nWhat your corrections did:"
        names = effects["sense_name"].fillna("sense " + effects["sense"].astype("str"))
        shown = effects.assign(sense=names).head(3 * _TOP)[list(_EFFECTS)].dropna(axis="columns")
        shown = shown.drop(columns=[] if shown["merged"].any() else "merged")
        yield from columns([[_EFFECTS[name] for name in shown], *shown.to_numpy(object).tolist()])
        yield from ["corrections.tsv has the other senses."] * (len(effects) > len(shown))


def _audits(run: Run) -> Iterator[str]:
    by_period = run.table("audit").drop_duplicates(["target", "period"])
    agreed = run.table("agreement").set_index("target").dropna(subset="alpha")
    for target, decided in by_period.groupby("target")["decided"].sum().items():
        told = f'Decided uses in the audit of "{target}": {decided:,}.'
        if target in agreed.index:
            alpha, disputed, ruled = agreed.loc[target, ["alpha", "disputed", "ruled"]]
            told += f" Alpha: {alpha:.2f}. Disagreements: {disputed:.0f}. Rulings: {ruled:.0f}."
        yield told


def asked_lines(run: Run, words: list[str]) -> Iterator[str]:
    """Describe the words. Several are one target where the run has that phrase."""
    phrase, story = " ".join(words), _story(run)
    whole = match_names([phrase], [*run.targets, *run.words("planted")]) if words[1:] else {}
    profiles = list(map(run.profile, [phrase] if whole else words))
    for place, word in enumerate(profiles):
        yield from ["\n"] * bool(place)
        yield from _word_lines(run, story, word)


def _story(run: Run) -> Story:
    events, labels = None, {}
    if (run.results / "events.tsv").exists():
        events = run.table("events")
        labels = run.table("sense_names").set_index(["target", "sense"])["label"].to_dict()
    return Story(
        run.table("ranking"), events, run.record["config"]["change"], bool(run.groups), labels
    )


def _word_lines(run: Run, story: Story, word: Profile) -> Iterator[str]:
    yield (name := word.name.target)
    rows, counted = story.ranking[story.ranking["target"] == name], run.frequencies(word)
    if len(scored := rows.dropna(subset="score")):
        yield " ".join([story.opening(name, len(scored)), *story.standing(name)])
        for event in story.events_of(name):
            called = f"Sense {event['sense']} ({event['label']})"
            yield f"  {called} {movement(event)}: {evidence(event)}."
            yield f"  {_quoted(event)}"
        yield from _table(run, scored)
        yield from filter(None, [story.rule, _Q * bool(scored["q"].notna().any())])
    elif len(rows):
        counts = ", ".join(f"{uses:,} in {period}" for period, uses in word.matches.items())
        yield f"“{name}” has no score. Its uses: {counts}."
    for row in rows.dropna(subset="note").to_dict("records"):
        yield f"  ({row['period_a']} and {row['period_b']}: {story.note(row)})"
    for sense in word.shown:
        yield from _sense(word, sense)
        if done := effect(word, sense, counted):
            yield f"  {done}"
        if counted:
            yield from _whole_corpus(counted, sense["sense"])
    if word.other_uses:
        yield f"\nUses in smaller groups: {word.other_uses}"
    if word.excluded:
        yield f"\nUses that you excluded: {len(word.excluded)}"
    for period, examples in word.strangers().items():
        unit = "group" if run.groups else "period"
        yield f"\nIn {period}, least like anything in the other {unit}:"
        yield from map(_example, examples[:3])


def _sense(word: Profile, sense: Row) -> Iterator[str]:
    yield f"\nSense {sense['sense']} ({word.label(sense)}): {word.spread(sense)}"
    if sense["set_aside"] or sense["unknown"]:
        yield f"  {SET_ASIDE if sense['set_aside'] else UNKNOWN}"
    elif sense["near_words"]:
        yield f"  Could stand in its place: {', '.join(sense['near_words'])}"
    yield from _about(sense)
    yield from map(_example, word.typical(sense))
    for part in sense["subsenses"]:
        yield f"  Part {part['subsense']} ({word.label(part)}): {word.spread(part)}"
    if labelled := word.labelled_as(sense):
        yield f"  You decided{f' {len(labelled)}, the earliest being' * (len(labelled) > _TOP)}:"
        yield from map(_example, labelled[:_TOP])


def _about(group: Row) -> Iterator[str]:
    if group["guessed_definition"]:
        yield f"  The model's guess: {group['guessed_definition']}"
    if group["context_words"]:
        yield f"  Around it: {', '.join(group['context_words'])}"


def _whole_corpus(counted: Frequencies, sense: int) -> Iterator[str]:
    yield f"  In the whole corpus: {counted.total(sense):,}"
    if candidates := list(counted.attestations(sense, "first")):
        yield "  Candidates for its first use, to be confirmed by reading:"
    for use in candidates:
        sure = "as you decided" if use["confidence"] == 1 else f"{percent(use['confidence'])} sure"
        elsewhere = f", and counted as sense {(other := use['assigned_sense'])}"
        yield f"{_example(use['example'])} {sure}{elsewhere * (other is not None)}"


def _table(run: Run, ranked: pd.DataFrame) -> Iterator[str]:
    a, b, changed = ("between", "and", "differs") if run.groups else ("from", "to", "changed")
    cells: dict[str, Any] = {
        a: ranked["period_a"],
        b: ranked["period_b"],
        "score": ranked["score"].map("{:.3f}".format),
        changed: map(verdict, ranked["changed"]),
    }
    if "probability" in ranked.dropna(axis="columns", how="all"):
        cells["probability"] = map(percent, ranked["probability"])
    if "kind" in ranked.dropna(axis="columns", how="all"):
        cells["kind"] = ranked["kind"].fillna("")
    cells |= {"q": map(probability, ranked["q"]), "warnings": ranked["warnings"].fillna("")}
    return columns([list(cells), *zip(*cells.values(), strict=True)])


def _example(example: Example) -> str:
    return f"  - {example.text} ({example.source})"
