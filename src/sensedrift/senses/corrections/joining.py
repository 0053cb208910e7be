"""From several tables of a word to the acts that hold, in the order in which they were made."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from sensedrift.errors import InputError
from sensedrift.senses.corrections.labels import DECIDING, WRITTEN, Act, Label, places
from sensedrift.spelling import fold

_MOST_NAMED = 20  # uses in one warning


def in_order(tables: list[list[Label]], typed: set[str]) -> list[Label]:
    """Order the acts. A page saves all that it knew, so its order holds, and other tables follow.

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
    """Drop what was undone, what an export only repeats, and what a later table overrules.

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
    standing = _without_repeats(standing[::-1], labels, lost)
    disputes = defaultdict(list)
    for earlier, later in _disagreements([label for label in standing if label not in lost]):
        disputes[earlier.file, later.file].append((earlier, later))
    warnings += [_dispute(target, pairs) for pairs in disputes.values()]
    overruled = {earlier for pairs in disputes.values() for earlier, _ in pairs if earlier.table}
    return [label for label in standing if label not in overruled]


def _without_repeats(standing: list[Label], labels: list[Label], lost: set[Label]) -> list[Label]:
    """Drop an export's rows that only echo another table, or what has been undone since."""
    kept, said, withdrawn = set(standing), defaultdict[str, set[str]](set), set[str]()
    for label in (label for label in labels if not label.exported and label not in lost):
        if label not in kept or label.act == Act.EXCLUDE:
            withdrawn |= {label.id, label.sense} - {""}
        if label.act in DECIDING:
            said[label.id] |= {"", fold(label.sense)}

    def is_repeat(label: Label) -> bool:
        if label.act == Act.RENAME:
            return label.sense in withdrawn
        return label.act == Act.MOVE and (
            label.id in withdrawn or fold(label.sense) in said[label.id]
        )

    return [label for label in standing if not (label.exported and is_repeat(label))]


def _turn(label: Label) -> tuple[str, str]:
    """The key of the rows that apply together: a whole typed table, or one act of a page."""
    return label.table, label.act_id * (not label.table)


def _by_turn(labels: list[Label]) -> dict[tuple[str, str], list[Label]]:
    return {turn: list(rows) for turn, rows in groupby(sorted(labels, key=_turn), _turn)}


def _says(label: Label) -> str:
    return Act.EXCLUDE if label.act == Act.EXCLUDE else fold(label.sense) or label.goal


def _subject(label: Label) -> str:
    """The use or text that a label rules on. Acts on whole senses are compared as they apply."""
    return label.id * (label.act in (*DECIDING, *WRITTEN) and not label.exported)


def _refuse_doubles(labels: list[Label]) -> None:
    firsts: dict[str, Label] = {}
    for label in filter(_subject, labels):
        if _says(first := firsts.setdefault(label.id, label)) != _says(label):
            kind = "use_id" if label.is_use else label.act
            raise InputError(
                f"{label.place}: this {kind} has another sense in {first.place}. Keep one."
            )


def _disagreements(labels: list[Label]) -> Iterator[tuple[Label, Label]]:
    """Pair labels with a last word that differs, unless a page gave that in view of them."""
    last = {_subject(label): label for label in labels}
    for label in filter(_subject, labels):
        later = last[_subject(label)]
        if _says(label) != _says(later) and (later.table or not later.knows(label)):
            yield label, later


def _dispute(target: str, pairs: list[tuple[Label, Label]]) -> str:
    def called(label: Label) -> str:
        return f'"{label.sense or _says(label)}"' if _says(label) != label.goal else "unnamed"

    def subject(label: Label) -> str:
        return f"{label.text:.100} {label.quote or ''}".strip()

    earlier, later = zip(*pairs, strict=True)
    named = [f"{subject(b)}: {called(a)} or {called(b)}" for a, b in pairs[:_MOST_NAMED]]
    more = f"; and {len(pairs) - _MOST_NAMED:,} more" * (len(pairs) > _MOST_NAMED)
    return (
        f'{places(earlier)} and {places(later)} disagree about "{target}" in {len(pairs):,} '
        f"case{'s' * (len(pairs) > 1)}, and {later[0].file} counts. {'; '.join(named)}{more}."
    )
