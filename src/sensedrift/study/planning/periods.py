"""The periods or groups of a run, and the text in each."""

from collections import Counter

from sensedrift.config.formats import FORMATS
from sensedrift.config.schema import COLUMN_KEYS, Config
from sensedrift.config.sources import Background, Source
from sensedrift.errors import InputError
from sensedrift.spelling import column_key
from sensedrift.text.dates import ANY_TIME, Periods, natural_periods, period_of
from sensedrift.text.formats.survey import Survey

MAX_GROUPS = 20  # Each is compared with each.


def settle_periods(given: Periods, source: Source, survey: Survey) -> Periods:
    """Take the config's periods, or else the source's own."""
    if source.groups:
        return settle_groups(source.groups, survey)
    return given or dict.fromkeys(source.paths) or natural_periods(survey.dates)


def count_documents(
    survey: Survey, periods: Periods, warnings: list[str], groups: str | None = None
) -> dict[str, int]:
    counts, left_out = dict.fromkeys(periods, 0), Counter[str]()
    spans = list(filter(None, periods.values()))
    for date, count in survey.dates.items():
        if name := period_of(date, periods):
            counts[name] += count
        elif groups:
            left_out[f"that have no {groups}"] += count
        elif date.year is None or date.last_year is None or not spans:
            left_out["that cannot be placed in a period"] += count
        elif any(first <= date.last_year and date.year <= last for first, last in spans):
            left_out["whose years lie only partly in a period"] += count
        else:
            left_out["dated outside the periods"] += count
    warnings += [f"left out {count} documents {why}." for why, count in left_out.items()]
    return counts


def without_gaps(
    periods: Periods, documents: dict[str, int], survey: Survey, warnings: list[str]
) -> Periods:
    """Keep the periods that have text. Where some have none, two must be left."""
    kept = {name: years for name, years in periods.items() if documents[name]}
    if gaps := [name for name in periods if name not in kept]:
        if len(kept) < 2:
            raise _no_text("periods", gaps[0], periods, survey)
        named = ", ".join(gaps[:5]) + (f" and {len(gaps) - 5} more" if gaps[5:] else "")
        warnings.append(f"there is no text in {named}. The periods around a gap are neighbours.")
    return kept


def background_periods(corpus: Background, survey: Survey, wanted: int) -> Periods:
    """Settle the `wanted` periods for random words and relatives. With 0, any text will do."""
    if FORMATS[corpus.format].ready_made:
        raise InputError(f"corpus: the format {corpus.format} holds uses, and not running text.")
    if wanted < 2 and not corpus.periods:
        return {ANY_TIME: None}
    periods = settle_periods(dict(corpus.periods), corpus, survey) if len(survey.dates) > 1 else {}
    for name, documents in count_documents(survey, periods, []).items():
        if not documents:
            raise _no_text("corpus.periods", name, periods, survey)
    if wanted not in (0, len(periods)):
        raise InputError(
            f"corpus.periods: name {wanted} periods with text, one for each of the data's. Only "
            'with "random_words: 0", and no compounds\' relatives to find, are none needed.'
        )
    return periods


def _no_text(key: str, name: str, periods: Periods, survey: Survey) -> InputError:
    if not (span := periods[name]):
        what = f'no text was found for the period "{name}". Look at its files.'
        return InputError(what + survey.reasons)
    years = [year for date in survey.dates for year in date[:2] if isinstance(year, int)]
    extent = f"The text runs from {min(years)} to {max(years)}" if years else "No text has a year"
    return InputError(
        f'{key}: "{name}" ({span[0]}–{span[1]}) has no text. {extent}.{survey.reasons}'
    )


def with_columns(config: Config) -> Config:
    """Read the columns that top-level keys name as metadata. Text in groups needs no date."""
    data, metadata = config.data, {column_key(name): name for name in config.data.metadata}
    if data.groups and not config.groups:
        raise InputError('data: write "groups:" at the top level, and not below "data:".')
    settled = {}
    for key in COLUMN_KEYS:
        if not (column := getattr(config, key)):
            continue
        if "metadata" not in FORMATS[data.format].keys:
            able = ", ".join(name for name, kind in FORMATS.items() if "metadata" in kind.keys)
            raise InputError(f"{key}: the format {data.format} has no metadata. These do: {able}.")
        settled[key] = metadata.setdefault(column_key(column), column)
    update = {"metadata": list(metadata.values()), "groups": settled.get("groups")}
    if config.groups and data.undated == "error":
        update["undated"] = "keep"
    return config.model_copy(update=settled | {"data": data.model_copy(update=update)})


def settle_groups(column: str, survey: Survey) -> Periods:
    """List the groups in alphabetical order, each in its commonest spelling."""
    spellings = Counter[str]()
    for date, count in survey.dates.items():
        spellings[date.period or ""] += count
    by_count = sorted(filter(None, spellings), key=lambda name: (spellings[name], name))
    names = sorted({name.lower(): name for name in by_count}.values(), key=str.lower)
    if len(names) < 2:
        values = f'only "{names[0]}"' if names else "nothing"
        raise InputError(f'groups: the column "{column}" holds {values}. It needs two values.')
    if len(names) > MAX_GROUPS:
        raise InputError(
            f'groups: the column "{column}" has {len(names):,} values, and {MAX_GROUPS} can be '
            f'compared. Choose some in data, as in "where: {{{column}: [{names[0]}, {names[1]}]}}".'
        )
    return dict.fromkeys(names)
