"""The language of a run, checked against the text of each period."""

from collections import defaultdict
from typing import Any

from sensedrift.config.formats import FORMATS
from sensedrift.config.schema import Config
from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.study.planning.inputs import Inputs
from sensedrift.text.dates import Periods, period_of
from sensedrift.text.formats.survey import Survey
from sensedrift.text.language import excerpts
from sensedrift.text.language.identifying import WELL_KNOWN, Specimen, language_of
from sensedrift.text.language.text import has_dictionary


def settle_language(
    config: Config, survey: Survey, periods: Periods, inputs: Inputs, warnings: list[str]
) -> Config:
    """Put the text's language into the config."""
    texts = _texts(survey, periods)
    code = FORMATS[config.data.format].language or inputs.about_language(
        lambda: language_of(map(Specimen, texts.values())), texts
    )
    settled: dict[str, Any] = {"language": code}
    if not has_dictionary(code):
        settled["lemmatize"] = False
    if code != "en":
        plain = " It has no lemmatiser, so words are taken as written." * ("lemmatize" in settled)
        warnings.append(f'no language is given, so the text\'s is taken: "{code}".{plain}')
    return config.model_copy(update=settled)


def check_language(
    code: str, source: Source, survey: Survey, periods: Periods, inputs: Inputs, warnings: list[str]
) -> None:
    if (fixed := FORMATS[source.format].language) and fixed != code:
        raise InputError(f'{source.key}: this corpus is in "{fixed}". Write "language: {fixed}".')
    texts = _texts(survey, periods)

    def findings() -> dict[str, tuple[str | None, bool]]:
        return {
            period: (
                specimen.language if specimen.contradicts(code) else None,
                specimen.is_long and has_dictionary(code) and specimen.known(code) < WELL_KNOWN,
            )
            for period, specimen in zip(texts, map(Specimen, texts.values()), strict=True)
        }

    by_period = inputs.about_language(findings, texts, code)
    if others := {period: other for period, (other, _) in by_period.items() if other}:
        period, other = next(iter(others.items()))
        if len(others) < len(by_period) or len(set(others.values())) > 1:
            raise InputError(
                f'{source.key}: the text of "{period}" is in the language "{other}", and the study '
                f'in "{code}". All periods must be in one language. Look at its files.'
            )
        plain = ', and "lemmatize: false"' * (not has_dictionary(other))
        raise InputError(
            f'{source.key}: the text is in the language "{other}", and not in "{code}". Give '
            f'"language: {other}"{plain}, or leave the language out.'
        )
    if odd := [period for period, (_, unknown) in by_period.items() if unknown]:
        warnings.append(
            f"{source.key}: many words of {', '.join(odd):.100} are not known in the language "
            f'"{code}". If they are in old spelling or a dialect, give the targets their forms.'
        )


def _texts(survey: Survey, periods: Periods) -> dict[str, str]:
    passages = defaultdict[str | None, list[str]](list)
    for date, texts in survey.excerpts.items():
        passages[period_of(date, periods)] += texts
    return {p: "\n".join(excerpts.chosen(passages[p])) for p in periods if p in passages}
