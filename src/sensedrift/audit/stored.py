"""The file that has what a word's judgments come to."""

from typing import NamedTuple

import pyarrow as pa

from sensedrift.store.folders import File, Header

OTHER_SENSE = -1  # any but the named ones


class Judged(NamedTuple):
    """An occurrence that somebody was asked about. No result names an annotator."""

    row: int  # among the occurrences
    is_drawn: bool  # whether it is in the random sample
    annotators: list[int]  # their numbers
    answers: list[int]  # their senses. Those who could not tell are left out.
    is_ruled: bool
    sense: int | None  # unless it is undecided

    @property
    def is_disputed(self) -> bool:
        return len(set(self.answers)) > 1


_TYPES = pa.int64(), pa.bool_(), pa.list_(pa.int32()), pa.list_(pa.int32()), pa.bool_(), pa.int32()
_SCHEMA = pa.schema(zip(Judged._fields, _TYPES, strict=True))


class AuditedHeader(Header):
    senses: dict[int, str]  # the named ones
    periods: list[str]
    corrected: int  # of the drawn uses, those that the user also decided in view of the guess
    warnings: list[str] = []


class Audited(File[AuditedHeader]):
    header_type = AuditedHeader

    def read(self) -> list[Judged]:
        return [Judged(**row) for row in self.table().to_pylist()]


def judged_table(judged: list[Judged]) -> pa.Table:
    return pa.Table.from_pylist([use._asdict() for use in judged], _SCHEMA)
