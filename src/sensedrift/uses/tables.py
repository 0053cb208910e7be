"""A target's uses as a table."""

import pyarrow as pa

from sensedrift.marked import Marked
from sensedrift.store.folders import File, Header
from sensedrift.store.upgrades import with_later_use_columns
from sensedrift.text.records import Date, Origin, Rating, Use

_RATING = pa.struct({"other": pa.string(), "median": pa.float64(), "mean": pa.float64()})
USE_SCHEMA = pa.schema(
    {
        "use_id": pa.string(),
        "document": pa.string(),
        "year": pa.int32(),
        "last_year": pa.int32(),
        "period": pa.string(),
        "metadata": pa.string(),
        "text": pa.string(),
        "start": pa.int32(),
        "end": pa.int32(),
        "lemma_text": pa.string(),
        "lemma_start": pa.int32(),
        "lemma_end": pa.int32(),
        "gold_sense": pa.string(),
        "names": pa.int32(),
        "ratings": pa.list_(_RATING),
        "citation": pa.string(),
        "before": pa.string(),
        "after": pa.string(),
    }
)
GOLD_COLUMNS = ["use_id", "period", "gold_sense", "ratings"]


class UsesHeader(Header):
    matches: dict[str, int] = {}  # by period, before they were sampled
    copies: dict[str, int] = {}  # near ones that the sample passed over, by period
    reused: dict[str, int] | None = None  # by period, those that discovery read, if it chose it
    documents: dict[str, int] = {}  # the periods that have few in all, and how many
    shuffled: list[str] = []  # the periods without documents, such as a file of shuffled sentences
    following: list[str] = []  # the metadata columns that only follow the periods
    balance: str | None = None  # the column whose mix is the same in every period
    left_out: dict[str, int] = {}  # by period, the uses whose value is not in that mix
    deal_by: str | None = None  # the column within whose values documents count as one
    note: str | None = None  # why a pseudoword has no uses


class Uses(File[UsesHeader]):
    header_type = UsesHeader

    def read(self) -> list[Use]:
        return uses_from(self.table())

    def in_view(self, view: str) -> tuple[list[str], list[Marked]]:
        """All that a model reads: the ids, and the texts."""
        uses = self.read()
        return [use.id for use in uses], [use.view(view) for use in uses]

    def gold_periods(self) -> list[str] | None:
        """Each use's period, if there are gold senses to score each period by."""
        return self.column("period") if any(self.column("gold_sense")) else None


def has_gold(uses: pa.Table) -> bool:
    """Whether any of the uses has a gold sense or a rating."""
    return bool(uses["gold_sense"].null_count < len(uses) or any(uses["ratings"].to_pylist()))


def uses_table(uses: list[Use]) -> pa.Table:
    """Tabulate the uses in order of id, so that the order of the input changes nothing."""
    rows = []
    for use in sorted(uses, key=lambda use: use.id):
        origin = use.origin.document, *use.origin.date, use.origin.metadata
        marked = *use.token, *use.lemma
        shown = use.origin.citation, use.before, use.after
        rows.append((use.id, *origin, *marked, use.gold_sense, use.names, use.ratings, *shown))
    return pa.table([[row[i] for row in rows] for i in range(len(USE_SCHEMA))], schema=USE_SCHEMA)


def uses_from(table: pa.Table) -> list[Use]:
    uses = []
    for row in zip(*with_later_use_columns(table).to_pydict().values(), strict=True):
        origin = Origin(row[1], Date(*row[2:5]), row[5], row[15])
        token, lemma = Marked(*row[6:9]), Marked(*row[9:12])
        ratings = tuple(Rating(**rating) for rating in row[14])
        uses.append(Use(row[0], origin, token, lemma, row[12], row[13], ratings, True, *row[16:18]))
    return uses
