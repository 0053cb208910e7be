"""The metadata columns that a study compares or balances, and the groups that it then has."""

from collections import Counter

from sensedrift.config.formats import FORMATS
from sensedrift.config.schema import Config
from sensedrift.errors import InputError
from sensedrift.spelling import column_key
from sensedrift.text.dates import Periods
from sensedrift.text.formats.survey import Survey

MAX_GROUPS = 20  # Each is compared with each.


def with_columns(config: Config) -> Config:
    """They are read as metadata. Text in groups needs no date."""
    data, metadata = config.data, {column_key(name): name for name in config.data.metadata}
    if data.groups and not config.groups:
        raise InputError('data: write "groups:" at the top level, and not below "data:".')
    settled = {}
    for key in ("groups", "balance"):
        if not (column := getattr(config, key)):
            continue
        if "metadata" not in FORMATS[data.format].keys:
            able = ", ".join(name for name, own in FORMATS.items() if "metadata" in own.keys)
            raise InputError(f"{key}: the format {data.format} has no metadata. These do: {able}.")
        settled[key] = metadata.setdefault(column_key(column), column)
    update = {"metadata": list(metadata.values()), "groups": settled.get("groups")}
    if config.groups and data.undated == "error":
        update["undated"] = "keep"
    return config.model_copy(update=settled | {"data": data.model_copy(update=update)})


def settle_groups(column: str, survey: Survey) -> Periods:
    """In alphabetical order, each in its commonest spelling."""
    spellings = Counter[str]()
    for date, count in survey.dates.items():
        spellings[date.period or ""] += count
    by_count = sorted(filter(None, spellings), key=lambda name: (spellings[name], name))
    names = sorted({name.lower(): name for name in by_count}.values(), key=str.lower)
    if len(names) < 2:
        found = f'only "{names[0]}"' if names else "nothing"
        raise InputError(f'groups: the column "{column}" holds {found}. It needs two values.')
    if len(names) > MAX_GROUPS:
        raise InputError(
            f'groups: the column "{column}" has {len(names):,} values, and {MAX_GROUPS} can be '
            f'compared. Choose some in data, as in "where: {{{column}: [{names[0]}, {names[1]}]}}".'
        )
    return dict.fromkeys(names)
