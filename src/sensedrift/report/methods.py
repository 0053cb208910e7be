"""A paragraph on a run's methods, fit for a paper."""

from collections.abc import Iterator
from importlib.metadata import version

import pandas as pd

from sensedrift.change.documents import BY_SENTENCE
from sensedrift.change.measures import BY_NEIGHBOURS
from sensedrift.change.probability import LIKELY
from sensedrift.config.schema import Config
from sensedrift.sections.change import SENSE_MEASURES
from sensedrift.sections.clusterings import CLUSTERINGS

_MEASURES = {
    "apd": "the mean cosine distance between uses from the two periods (Giulianelli et al. 2020)",
    "prt": "the cosine distance between the periods' mean vectors (Laicher 2020)",
    "amd": "the mean distance from a use to the nearest one in the other period "
    "(Goworek and Dubossarsky 2026)",
    "samd": "the mean distance in the best one-to-one matching of uses from the two periods "
    "(Goworek and Dubossarsky 2026)",
} | dict.fromkeys(
    SENSE_MEASURES,
    "the Jensen–Shannon distance between the periods' shares of the senses (Laicher 2020)",
)


def describe_methods(
    config: Config, periods: pd.DataFrame, words: pd.DataFrame, *, masked: bool, excluded: int = 0
) -> str:
    """`words` has each target's row of the ranking. Only what the run did is claimed."""
    names = periods["period"]
    if "years" in periods:
        names = (names + " (" + periods["years"] + ")").str.removesuffix(" ()")
    opening = (
        f"We studied {config.data.title} with sensedrift {version('sensedrift')}, in the "
        f"{config.unit}{'s' * (len(names) > 1)} {', '.join(names)}."
    )
    change = _change(config, words, masked) if len(names) > 1 else ()
    senses = *_senses(config, masked), *_curation(config, excluded)
    return " ".join([opening, *_uses(config), *senses, *change])


def _uses(config: Config) -> Iterator[str]:
    if found := config.discovery:
        ranked = f"Words with at least {found.min_uses} uses in two {config.unit}s were ranked by"
        if found.by == "counts":
            yield f"{ranked} the shift in their counted contexts."
        else:
            yield (
                f"{ranked} the shift in their vectors from sensedrift's {found.size} model, and by "
                "the fall in how well their contexts suggest them. If there were more than "
                f"{found.most_words:,}, their counted contexts chose which were read."
            )
        other = ", with other uses where there were enough" * (found.by == "meaning")
        yield from [f"The top {found.count} became targets{other}."] * bool(found.count)
    if config.uses_per_period:
        yield (
            f"For each target, up to {config.uses_per_period} uses a {config.unit} were drawn at "
            f"random (seed {config.seed})."
        )
    if config.balance:
        yield (
            f"Each {config.unit}'s sample had the same mix of {config.balance}, and documents were "
            "permuted within its values."
        )


def _senses(config: Config, masked: bool) -> Iterator[str]:
    yield f"Each use was represented by {config.models[config.primary_model].describe()}."
    cut = f" at a cosine distance of {config.clustering.cut:g}" if config.clustering.cut else ""
    how = CLUSTERINGS[config.method] + cut * (config.method == "average")
    if config.is_testable:
        yield f"The uses of all {config.unit}s were grouped into senses by {how}."
    if masked and config.method == "average":
        yield (
            "For that, each vector was joined with that of the same use with the target masked. "
            "The groups were refined by correlation clustering (Bansal et al. 2004), and uses "
            "that the model misread formed a sense of their own if they kept to "
            f"{'some groups' if config.groups else 'one side of some time'} by more than chance."
        )


def _curation(config: Config, excluded: int) -> Iterator[str]:
    if config.senses:
        yield "We labelled some uses or described senses, and like uses followed those labels."
    if excluded:
        yield f"Of the uses, we excluded {excluded:,}."
    if config.occurrences:
        model = config.occurrences.model or "sensedrift's small model"
        yield (
            "Every occurrence got a sense by logistic regression, which was fitted to the sample's "
            f"senses on vectors from {model}."
        )


def _change(config: Config, words: pd.DataFrame, masked: bool) -> Iterator[str]:
    change, rules = config.change, set(words["rule"].dropna())
    measure = _MEASURES.get(config.measure, f"the measure “{config.measure}”")
    subject, changed = ("Difference", "different") if config.groups else ("Change", "changed")
    gained = "had a sense in only one group" if config.groups else "gained or lost a sense"
    yield f"{subject} was scored by {measure.replace('period', config.unit)}."
    if config.measure in BY_NEIGHBOURS:
        yield (
            "To allow for the sample's size, its mean over random deals of the documents was "
            "subtracted, and half the mean distance between the word's uses was added."
        )
    if masked and config.measure not in SENSE_MEASURES:
        yield "The vectors that were compared included those with the target masked."
    if words["p"].notna().any():
        shuffled = words["note"].str.contains(BY_SENTENCE).any()
        dealt = "documents, or sentences where those came shuffled," if shuffled else "documents"
        yield (
            f"Whole {dealt} were permuted for each p and resampled for each 95% interval, and p "
            "was corrected for the number of words (Benjamini and Hochberg 1995)."
        )
    if config.verdict == "probability":
        yield (
            f"A word counted as {changed} if q was below {change.fdr:g} and the probability that "
            f"it {gained} was at least {LIKELY:g}, by a logistic model that was fitted "
            "to people's judgments in five public sets."
        )
    elif config.verdict == "significance":
        unusual = (
            f" and its score was above that of {change.percentile:g}% of random words of similar "
            "frequency (Card 2023)"
        ) * ("significant_and_unusual" in rules)
        yield f"A word counted as {changed} if q was below {change.fdr:g}{unusual}."
    elif config.verdict in SENSE_MEASURES:
        yield f"A word counted as {changed} if it {gained}."
    else:
        by_random, margin = "random" in "".join(rules), config.deviations[config.primary_model]
        plus = f" plus {margin:g} standard deviations" * bool(margin and by_random)
        whose = "random words" if by_random else "the targets"
        yield f"A word counted as {changed} if {config.verdict} reached the mean of {whose}{plus}."
