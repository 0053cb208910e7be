"""From several tables of a word to the acts that hold, in the order in which they were made."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from sensedrift.corrections.labels import DECIDING, WRITTEN, Act, Label, places
from sensedrift.errors import InputError
from sensedrift.spelling import fold

_MOST_NAMED = 20  # uses in one warning


def in_order(tables: list[list[Label]], typed: set[str]) -> list[Label]:
    """A page saves every act that it knew, so its order holds, and other tables come after.

    Its copy of a table only marks that table's place, unless that is no longer among the `typed`.
    """
    order: dict[tuple[str, str], None] = {}
    acts: dict[tuple[str, str], list[Label]] = {}
    holders = defaultdict[tuple[str, str], list[int]](list)
    for number, labels in enumerate(tables):
        saved = [label for label in labels if not label.typed]
        order |= dict.fromkeys(map(_turn, saved))
        acts |= _by_turn([label for label in saved if label.table not in typed])
        for act in dict.fromkeys((label.table, label.act_id) for label in labels):
            holders[act].append(number)
    for labels in tables:
        _refuse_doubles(labels := [label for label in labels if label.typed])
        acts |= _by_turn(labels)
        order |= dict.fromkeys(map(_turn, labels))
    return [
        label._replace(holders=tuple(holders[label.table, label.act_id]))
        for turn in order
        for label in acts.get(turn, [])
    ]


def in_force(
    labels: list[Label], lost: set[Label], target: str, warnings: list[str]
) -> list[Label]:
    """Without what was undone, what an export only repeats, and what a later table overrules.

    The id of a `lost` label may be another use's by now, so it meets only other lost ones.
    """
    undone, standing = set[tuple[str, str, bool]](), []
    for label in reversed(labels):
        use = label.id, label in lost
        if undone.isdisjoint({(label.act_id, "", False), (label.act_id, *use)}):
            if label.act == Act.UNDO:
                undone.add((label.goal, *use))
            else:
                standing.append(label)
    kept, made = set(standing), [label for label in labels if not label.exported]
    said = {label.id for label in made if label.act in DECIDING and label not in lost}
    dropped_names = {label.sense for label in made if label not in kept}
    standing = [
        label
        for label in reversed(standing)
        if not (label.exported and (label.id in said if label.id else label.sense in dropped_names))
    ]
    disputes = defaultdict(list)
    for earlier, later in _disagreements([label for label in standing if label not in lost]):
        disputes[earlier.file, later.file].append((earlier, later))
    warnings += [_dispute(target, pairs) for pairs in disputes.values()]
    overruled = {earlier for pairs in disputes.values() for earlier, _ in pairs if earlier.table}
    return [label for label in standing if label not in overruled]


def _turn(label: Label) -> tuple[str, str]:
    """A typed table is applied whole, and a page's acts one by one."""
    return label.table, label.act_id * (not label.table)


def _by_turn(labels: list[Label]) -> dict[tuple[str, str], list[Label]]:
    return {turn: list(rows) for turn, rows in groupby(sorted(labels, key=_turn), _turn)}


def _says(label: Label) -> str:
    return Act.EXCLUDE if label.act == Act.EXCLUDE else fold(label.sense) or label.goal


def _subject(label: Label) -> str:
    """What it rules on: a use, a text, or the name of a sense."""
    if label.act in (*DECIDING, *WRITTEN):
        return label.id
    return label.source * (label.act == Act.RENAME and not label.exported)


def _refuse_doubles(labels: list[Label]) -> None:
    firsts: dict[str, Label] = {}
    for label in (label for label in labels if label.id and _subject(label) == label.id):
        if _says(first := firsts.setdefault(label.id, label)) != _says(label):
            kind = "use_id" if label.is_use else label.act
            raise InputError(
                f"{label.place}: this {kind} has another sense in {first.place}. Keep one."
            )


def _disagreements(labels: list[Label]) -> Iterator[tuple[Label, Label]]:
    """With the last word on a subject. One that a page gave in view of the other corrects it."""
    last = {_subject(label): label for label in labels}
    for label in filter(_subject, labels):
        later = last[_subject(label)]
        if _says(label) != _says(later) and (later.table or later.holders[0] not in label.holders):
            yield label, later


def _dispute(target: str, pairs: list[tuple[Label, Label]]) -> str:
    def called(label: Label) -> str:
        return f'"{label.sense or _says(label)}"' if _says(label) != label.goal else "unnamed"

    def subject(label: Label) -> str:
        return f"{label.text:.100} {label.quote or ''}".strip() or "the name of a sense"

    earlier, later = zip(*pairs, strict=True)
    named = [f"{subject(b)}: {called(a)} or {called(b)}" for a, b in pairs[:_MOST_NAMED]]
    more = f"; and {len(pairs) - _MOST_NAMED:,} more" * (len(pairs) > _MOST_NAMED)
    return (
        f'{places(earlier)} and {places(later)} disagree about "{target}" in {len(pairs):,} '
        f"case{'s' * (len(pairs) > 1)}, and {later[0].file} counts. {'; '.join(named)}{more}."
    )
