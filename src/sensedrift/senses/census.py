"""All of a word's occurrences without their sentences, and the text that they lie in."""

from typing import NamedTuple, Self

import pandas as pd
import pyarrow as pa

from sensedrift.senses.stored import Counted
from sensedrift.store.upgrades import with_later_guesses, with_later_sizes
from sensedrift.text.records import Origin
from sensedrift.uses.occurrences import Blocks
from sensedrift.uses.tables import USE_SCHEMA, Uses, UsesHeader

_READ = ["use_id", "document", "period", "year", "metadata"]


class Census(NamedTuple):
    """Both frames have a `period` and a `year`, either of which can be missing."""

    rows: pd.DataFrame  # by occurrence, its `sense`, its `guess`, and the `unit` that tests deal
    text: pd.DataFrame  # its `tokens` and `documents`. Ready-made uses have no rows.

    @classmethod
    def of(cls, sample: UsesHeader, listed: Blocks, blocks: list[Uses], counted: Counted) -> Self:
        """Where a period has no documents, each occurrence is a unit."""
        tables = [block.table(_READ) for block in blocks]
        uses = pa.concat_tables(tables or [USE_SCHEMA.empty_table().select(_READ)]).to_pandas()
        units = uses["document"]
        if column := sample.deal_by:
            values = {m: Origin("", metadata=m).value(column) for m in uses["metadata"].unique()}
            units = units.where((value := uses["metadata"].map(values)) == "", value)
        units = units.mask(uses["period"].isin(sample.shuffled), uses["use_id"])
        senses = with_later_guesses(counted.table()).select(["sense", "guess"]).to_pandas()
        text = with_later_sizes(listed.table()).to_pandas()
        text["documents"] = text["documents"].mask(text["period"].isin(sample.shuffled))
        return cls(uses[["period", "year"]].assign(unit=units).join(senses), text)
