"""A paragraph on a run's methods, fit for a paper."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import NamedTuple

import pandas as pd

from sensedrift.change.events import BY_USER
from sensedrift.change.measures import BY_NEIGHBOURS
from sensedrift.change.moves import LARGE
from sensedrift.change.outcomes import PROBABLE
from sensedrift.change.settings import LIKELY
from sensedrift.config.change import SENSE_MEASURES, TESTED
from sensedrift.config.clusterings import CLUSTERINGS
from sensedrift.config.formats import FORMATS
from sensedrift.config.kinds.word_space import TypeVectorModel
from sensedrift.config.schema import Config
from sensedrift.report.audits import AuditSummary, told_audits
from sensedrift.report.rivals import told_rivals
from sensedrift.report.settings import listing, other_settings, stated_models
from sensedrift.senses.clusterings.average import JOINED_CUT
from sensedrift.senses.documents import BY_SENTENCE
from sensedrift.text.condition import UNLIKE
from sensedrift.text.language.readings import TAGGERS
from sensedrift.uses.balance import ENOUGH_FOR_MIX
from sensedrift.uses.documents import MIN_DOCUMENTS

MEANINGS = {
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


class Facts(NamedTuple):
    """What the run found, beside its config."""

    periods: pd.DataFrame  # a row for each that has text
    ranking: pd.DataFrame
    masked: bool = False  # whether the primary model has a masked view
    cut: float | None = None  # its distance between senses
    excluded: int = 0  # uses
    decided: int = 0  # uses
    followed: int = 0  # sampled uses
    corrected: int = 0  # words that have senses of the user's
    passed_over: int = 0  # words, by discovery
    random_words: int = 0  # that have a score
    audits: dict[str, AuditSummary] = {}  # by target
    rivals: dict[str, list[str]] = {}  # by comparison


def describe_methods(config: Config, facts: Facts) -> str:
    """State what the run did, and every setting that can change a result."""
    change = (*_score(config, facts), *_test(config, facts), *_verdict(config, facts))
    senses = [*_senses(config, facts), *_curation(config, facts)]
    senses += [*told_audits(facts.audits, config.unit), *told_rivals(facts.rivals, config.unit)]
    text = *_corpus(config, facts.periods), *_uses(config, facts), *_vectors(config)
    others = other_settings(config)
    rest = f"All other settings had their defaults{f', except for {others}' * bool(others)}."
    return " ".join([*text, *senses, *(change if len(facts.periods) > 1 else ()), rest])


def _corpus(config: Config, periods: pd.DataFrame) -> Iterator[str]:
    named = []
    for row in periods.to_dict("records"):
        sizes = (f"{row[key]:,} {key}" for key in ("documents", "tokens", "uses") if key in row)
        about = (fact for fact in (row.get("years"), *sizes) if fact and fact != row["period"])
        named.append(f"{row['period']} ({', '.join(about)})")
    data, column = config.data, f" by {config.groups}:" * bool(config.groups)
    where = " and ".join(f"{key} is {' or '.join(kept)}" for key, kept in data.where.items())
    yield (
        f"We studied {f'the texts whose {where} in ' * bool(where)}{data.title} (format "
        f"{data.format}, language {config.language}) with sensedrift {version('sensedrift')}, in "
        f"the {config.unit}{'s' * (len(named) > 1)}{column} {', '.join(named)}."
    )
    if config.language_settings.lemmatize:
        tagger = f", and HanTa {version('HanTa')} chose where a form had several"
        lemmatiser = "SudachiPy" if config.language == "ja" else "simplemma"
        ours = f"{lemmatiser} {version(lemmatiser)}{tagger * (config.language in TAGGERS)}"
    else:
        ours = "the forms as they are written"
    brings_lemmas = config.ready_made or FORMATS[data.format].tagged
    yield f"Lemmas came from {'the data or, where it has none, from ' * brings_lemmas}{ours}."


def _uses(config: Config, facts: Facts) -> Iterator[str]:
    if discovery := config.discovery:
        words = f"Words with at least {discovery.min_uses} uses in two {config.unit}s"
        if discovery.by == "counts":
            yield f"{words} were ranked by the shift in their counted contexts."
        else:
            yield (
                f"{words} were ranked by the shift in their vectors from sensedrift's "
                f"{discovery.size} model, and by the fall in how well their contexts suggest them. "
                f"If there were more than {discovery.most_words:,}, their counted contexts chose "
                "which were read."
            )
        other = ", with other uses where there were enough" * (discovery.by == "meaning")
        yield from [f"The top {discovery.count} became targets{other}."] * bool(discovery.count)
        if discovery.words:
            yield f"From that ranking we picked {listing(discovery.words)} as targets{other}."
    if isinstance(config.targets, list) and config.targets:
        yield f"The targets included {listing(target.name for target in config.targets)}."
    count = f" ({facts.ranking['target'].nunique():,} in all)" * bool(len(facts.ranking))
    drawn = f"up to {config.sample_size} uses a {config.unit} were drawn at random"
    yield f"For each target{count}, {drawn if config.sample_size else 'all uses were taken'}."
    yield f"The random seed was {config.seed}."
    if config.random_count and (config.corpus or not config.ready_made):
        yield (
            f"To show ordinary drift, {config.random_count:,} random words of "
            f"{(config.corpus or config.data).title} were sought, "
            f"and {facts.random_words:,} scored."
        )
    if config.balance:
        yield (
            f"Each {config.unit}'s sample had the same mix of {config.balance}, and documents were "
            "permuted within its values. A value was left out of a word's samples if it was "
            f"missing from one of its two largest {config.unit}s, or from any with at least "
            f"{ENOUGH_FOR_MIX} uses."
        )


def _vectors(config: Config) -> Iterator[str]:
    models = stated_models(config)
    for name, model in models.items():
        whose = "Each use" if name == config.primary_model else f"For comparison, in “{name}” it"
        yield f"{whose} was represented by {model.describe(config.language)}."
    for name, sweep in config.sweeps.items():
        columns = zip(*sweep.cells.values(), strict=True)
        ranges = (
            f"{key} ({listing(dict.fromkeys(values))})"
            for key, values in zip(sweep.keys, columns, strict=True)
        )
        yield f"The model “{name}” was run with every combination of {' and '.join(ranges)}."
    if any(isinstance(model, TypeVectorModel) for model in models.values()):
        yield f"The reference corpus was {(config.reference or config.data).title}."
    if config.compute.precision != "auto":  # The plan settles it for any transformer.
        yield f"Any transformer ran in {config.compute.precision}."


def _senses(config: Config, facts: Facts) -> Iterator[str]:
    if not config.is_testable:
        return
    distance = config.clustering.cut or facts.cut
    if config.method != "average":
        limit = f", from 2 to {config.clustering.max_senses}"
    else:
        limit = f", cut at a cosine distance of {distance:.3g}" if distance else ""
    yield (
        f"The uses of all {config.unit}s were grouped into senses by "
        f"{CLUSTERINGS[config.method]}{limit}."
    )
    if facts.masked and config.method == "average":
        yield (
            "For that, each vector was joined with that of the same use with the target masked, "
            f"and the cut was multiplied by {JOINED_CUT:g}. "
            "The groups were refined by correlation clustering (Bansal et al. 2004), and uses "
            "that the model misread formed a sense of their own if their contexts lay far from "
            "the others' and a permutation test showed them "
            f"to gather {'in some groups' if config.groups else 'before or after a date'}."
        )
    if config.method == "average" and distance:
        yield (
            f"Part of a sense became a sense if a permutation test showed it to vary by "
            f"{config.unit} and its own vectors lay far from the rest. So did the uses in a name "
            f"or a set phrase that filled much of one {config.unit}."
        )
    if config.is_sense_tuned and facts.masked:
        yield "Senses were named by words of the text that took on a like vector in their place."


def _curation(config: Config, facts: Facts) -> Iterator[str]:
    if config.senses:
        tables = listing(table.path for table in config.senses)
        words = f"{facts.corrected:,} word{'s' * (facts.corrected != 1)}"
        yield f"Our own senses in {tables} applied to {words}."
    if facts.corrected:
        following = f", and {facts.followed:,} of the sampled uses moved by their similarity"
        yield (
            f"We decided the sense of {facts.decided:,} use{'s' * (facts.decided != 1)} one by one"
            f"{following * bool(facts.followed)}."
        )
    if facts.excluded:
        yield f"Of the uses, we excluded {facts.excluded:,}."
    if config.occurrences:
        model = config.occurrences.model or "sensedrift's small model"
        of = f" of {listing(counted)}" if (counted := config.occurrences.targets) else ""
        yield (
            f"Every occurrence{of} got a sense by logistic regression, which was fitted to the "
            f"sample's senses on vectors from {model}."
        )


def _score(config: Config, facts: Facts) -> Iterator[str]:
    measure = MEANINGS.get(config.measure, f"the measure “{config.measure}”")
    subject = "Difference" if config.groups else "Change"
    yield f"{subject} was scored by {measure.replace('period', config.unit)}."
    if config.measure in BY_NEIGHBOURS:
        yield (
            "To allow for the sample's size, its mean over random permutations of the documents "
            "was subtracted, and half the mean distance between the word's uses was added."
        )
    if facts.masked and config.measure not in SENSE_MEASURES:
        yield "The vectors that were compared included those with the target masked."
    yield f"A word needed {config.change.min_uses} uses in both {config.unit}s to be scored."
    if len(facts.periods) > 2:
        pairs = (
            "Each group was compared with each other"
            if config.groups
            else "Each period was compared with the next in which the word had that many, and the "
            "first such period with the last"
        )
        yield (
            f"{pairs}. A word was ranked by its highest score, among the comparisons that "
            "had the verdict yes if there were any"
            f"{', or else among the undecided but probable ones' * config.is_sense_tuned}."
        )


def _test(config: Config, facts: Facts) -> Iterator[str]:
    if not len(tested := facts.ranking.dropna(subset="p")):
        return
    shuffled = tested["note"].str.contains(BY_SENTENCE).any()
    units = "documents, or sentences where no documents were known," if shuffled else "documents"
    graph = f"the distance between the {config.unit}s in the graph of the uses' nearest neighbours"
    if config.verdict in TESTED:
        yield (
            f"Whole {units} were permuted to test each sense's share, against the greatest "
            "difference in any sense (Westfall and Young 1993), and likewise to test "
            f"{graph}. A sense of the model's had the greater of the two p."
        )
    else:
        yield f"Whole {units} were permuted for each p, whose statistic was {graph}."
    yield "The documents were resampled for the standard error behind each score's 95% interval."
    if config.deal_by:
        yield (
            f"Throughout, the documents of a {config.unit} that had the same {config.deal_by} "
            "counted as one."
        )
    yield f"A word was tested only if it had {MIN_DOCUMENTS} documents on each side."
    words, untested = tested["target"].nunique(), facts.passed_over
    yield (
        "The false discovery rate q (Benjamini and Hochberg 1995) allowed for "
        f"{words + untested:,} word{'s' * (words + untested > 1)}."
    )
    if untested:
        yield f"Of those, discovery had passed over {untested:,}, which counted with p = 1."
    if len(tested) > words:
        yield (
            f"A word's tests ({len(tested):,} in all) were first combined (Simes 1986), and then "
            "selected within each word that passed (Benjamini and Bogomolov 2014)."
        )


def _verdict(config: Config, facts: Facts) -> Iterator[str]:
    if not (rules := " ".join(facts.ranking["rule"].dropna().unique())):
        yield "No word could be given a verdict."
        if config.verdict != "probability":
            return
        rules = PROBABLE
    test = f"q was below {config.change.fdr:g}" * ("significant" in rules)
    if config.verdict in TESTED:
        yield from _events(config)
        test = f"it had an event whose {test}"
    conditions = " and ".join(filter(None, [test, _second_condition(config, rules)]))
    yield f"A word counted as {'different' if config.groups else 'changed'} if {conditions}."
    if config.verdict in TESTED:
        some = "it met only some of that"
        if "unusual" in rules:
            some = "its measure was that high without such an event"
        yield (
            f"It was undecided if {some}, or if a {config.unit} had too few uses to rule out an "
            "event."
        )
    if BY_USER in rules:
        yield "For a sense of our own, the event and its q decided alone."
    if facts.ranking["note"].str.contains(UNLIKE).any():
        yield "That verdict was withheld where the texts were unlike in spelling or in errors."


def _events(config: Config) -> Iterator[str]:
    turned = f"a sense that was all but absent from one {config.unit} and established in the other"
    if limits := config.change.sense_limits:
        turned += f" (with at most {limits[0]} and at least {limits[1]} uses)"
    yield (
        f"An event was {turned}, or whose share differed by {100 * LARGE:g} points or more. Senses "
        "that were mostly a name or a set phrase were left out."
    )


def _second_condition(config: Config, rules: str) -> str:
    """What a word had to meet apart from the test, by the `rules` that were applied."""
    change, condition = config.change, config.second_condition
    if condition == "probability":
        train = getattr(config.models[config.primary_model], "train", None)
        fitted = (
            "had the constants that we gave"
            if train and train.log_odds
            else "was fitted for sensedrift's adapters to people's judgments in five public sets, "
            "and to ordinary words that were model-labelled"
        )
        return (
            f"the probability of a difference in meaning was at least {LIKELY:g}, by the largest "
            "shift among its senses or by a logistic model of its uses' novelty, the distance "
            f"between its own vectors and its senses, which {fitted}"
        )
    if condition == "significance":
        return (
            "its measure exceeded its own mean over random permutations of the documents by more "
            f"than did that of {change.percentile:g}% of the random words of similar frequency "
            "(Card 2023)"
        ) * ("unusual" in rules)
    if condition in SENSE_MEASURES:
        most, fewest = change.sense_limits or ("1 to 3", "3 to 5")
        by_size = "" if change.sense_limits else ", by the sample's size"
        return (
            f"a sense from {condition.removeprefix('jsd_')} had at most {most} uses in one "
            f"{config.unit} and at least {fewest} in the other{by_size}"
        )
    by_random, margin = "random" in rules, config.deviations[config.primary_model]
    plus = f" plus {margin:g} standard deviations" * bool(margin and by_random)
    whose = "the random words" if by_random else "the targets"
    return f"its {condition} reached the mean of {whose}{plus}"
