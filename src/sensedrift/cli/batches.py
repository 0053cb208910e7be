"""Write a batch for an annotator, from the study as it stands."""

from pathlib import Path

from sensedrift.cli.exporting import refuse_existing, write_uses
from sensedrift.errors import InputError
from sensedrift.study.batches import batch_of, nothing_left
from sensedrift.study.live import named
from sensedrift.study.planning.edits import counting_also
from sensedrift.study.session import Session
from sensedrift.terminal import say


def write_batch(
    session: Session, name: str, annotator: str, size: int, path: Path, *, rulings: bool
) -> int:
    """Write it, and count its uses. The word's occurrences get their senses if they lack them."""
    refuse_existing(path)
    if (kind := path.suffix[1:].lower()) not in ("xlsx", "csv", "tsv"):
        raise InputError(f"{path}: a batch ends in .xlsx, .csv or .tsv.")
    target = session.compute(lambda chain: named(chain, name))
    counting = counting_also(session.plan().config, [target])
    assert counting
    plan = session.plan_with({"occurrences": counting.model_dump()})
    (word,) = session.compute(lambda chain: chain.named([target]), plan)
    table, choices, note = batch_of(word, plan, annotator, size, rulings=rulings)
    if not len(table):
        raise InputError(nothing_left(target, annotator, rulings=rulings))
    write_uses([table], path, kind, choices)
    if note:
        say(note)
    return len(table)
