"""Check a config against the user's files, and settle all that it leaves open."""

from collections.abc import Sequence
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import get_args

from sensedrift import plugins
from sensedrift.config.formats import FORMATS
from sensedrift.config.kinds.interface import PerUse
from sensedrift.config.kinds.registry import Model
from sensedrift.config.schema import Config, Task
from sensedrift.config.sources import Source, TargetFile
from sensedrift.errors import InputError
from sensedrift.layout import CACHE, DATASETS, DOWNLOADS
from sensedrift.study.planning.audits import settle_judgments, settle_rivals
from sensedrift.study.planning.compounds import settle_compositionality, settle_compounds
from sensedrift.study.planning.edits import counting_also, with_edits
from sensedrift.study.planning.inputs import Inputs, settle_cache
from sensedrift.study.planning.language import check_language, settle_language
from sensedrift.study.planning.models import (
    settle_counter,
    settle_discovery,
    settle_models,
    settle_random_words,
    settle_tasks,
)
from sensedrift.study.planning.periods import (
    background_periods,
    count_documents,
    settle_periods,
    with_columns,
    without_gaps,
)
from sensedrift.study.planning.plan import Plan
from sensedrift.study.planning.senses import settle_labels
from sensedrift.study.planning.words import (
    check_planted,
    check_plots,
    settle_counted,
    settle_golds,
    settle_pairs,
    settle_targets,
    settle_uses_per_period,
)
from sensedrift.text.dates import ANY_TIME
from sensedrift.text.files.datasets import fetch_dataset
from sensedrift.text.formats.entries import Contents
from sensedrift.text.formats.reading import check_where
from sensedrift.text.formats.survey import Survey

_MANY_TARGETS, _SHARDS_FOR_MANY = 1000, 4  # so that one stage keeps several cores busy


def make_plan(
    config: Config,
    directory: Path = Path(),
    *,
    remember: bool = True,
    beside: Sequence[Path] = (),
    needs_words: bool = True,
) -> Plan:
    """Make the plan, or raise `InputError` for whatever can be known to be wrong.

    Unless it is to `remember` what it saw of the files, it writes nothing but downloads.
    It takes in the edits that an open study saved `beside` the config's files.
    """
    warnings: list[str] = []
    config = reduce(with_edits, beside, config)
    given_language = "language" in config.model_fields_set
    config = with_columns(_with_datasets(config, directory, warnings))
    cache = settle_cache(config, writing=remember)
    inputs = Inputs(cache or directory / CACHE, remember)
    contents = {source.key: Contents(source, warnings) for source in config.sources}
    if "language" not in config.model_fields_set:
        first = _survey(config.data, contents["data"], config, inputs, [])
        periods = settle_periods(dict(config.given_periods), config.data, first)
        config = settle_language(config, first, periods, inputs, warnings)
    survey = _survey(config.data, contents["data"], config, inputs, warnings)
    surveys = {"data": survey}
    timeline = settle_periods(dict(config.given_periods), config.data, survey)
    if not config.given_periods and all(timeline.values()):
        warnings.append(f"no periods are given, so {' and '.join(timeline)} are compared.")
    documents = count_documents(survey, timeline, warnings, config.groups)
    periods = background = without_gaps(timeline, documents, survey, warnings)
    check_where(config.data, periods)
    if blanks := survey.blanks.get(config.deal_by or ""):
        warnings.append(f"deal_by: {blanks} documents have no {config.deal_by}. Each stands alone.")
    if given_language or not config.data.dataset:  # A public set brings the right one.
        check_language(config.language, config.data, survey, periods, inputs, warnings)
    if len(periods) == 1:
        warnings.append("the data has one period, so senses are found but no change is scored.")
    check_planted(config, periods)
    targets = settle_targets(config, survey, beside, inputs, warnings)
    discovery = config.discovery
    if needs_words and not (targets or config.planted or (discovery and discovery.adds_words)):
        raise InputError(
            'targets: list the words to study, name a file that does, or write "discover".'
        )
    pairs = settle_pairs(config, inputs)
    check_plots(config, [target.name for target in targets] + [pair.name for pair in pairs])
    golds = settle_golds(config, survey, inputs, warnings)
    tasks = settle_tasks(config, survey, golds)
    config = config.model_copy(update={"random_words": settle_random_words(config, tasks)})
    per_period = settle_uses_per_period(config, survey, len(periods))
    if survey.senses and per_period and per_period < survey.most_uses:
        warnings.append(
            "with uses_per_period, the measures from ratings see only the sampled uses."
        )
    compounds, targets = settle_compounds(config, targets, warnings)
    words = [target.name for target in targets] + [word.name for word in config.planted]
    labels = settle_labels(config, words, directory, inputs, warnings)
    judgments, rivals = (
        settle_judgments(config, words, inputs, warnings),
        settle_rivals(config, words),
    )
    counting = counting_also(config, [*judgments, *chain.from_iterable(rivals.values())])
    config = config.model_copy(update={"rivals": rivals, "occurrences": counting})
    compositionality = settle_compositionality(compounds, targets, inputs, warnings)
    if corpus := config.corpus:
        surveyed = surveys["corpus"] = _survey(corpus, contents["corpus"], config, inputs, warnings)
        relatives = compounds and compounds.settings != ["compounds"]
        by_period = relatives or (config.random_count and len(periods) > 1)
        background = background_periods(corpus, surveyed, len(periods) if by_period else 0)
        check_where(corpus, background)
        check_language(config.language, corpus, surveyed, background, inputs, warnings)
    models, checkpoints, sense_models = settle_models(config, inputs, warnings)
    discovery, reader = settle_discovery(config, inputs)
    occurrences = settle_counted(config, words, warnings)
    counter, added_model = settle_counter(config, inputs)
    further: dict[str, Model] = {}
    if counter and added_model:
        further[counter], checkpoints[counter], sense_models[counter] = added_model
    if counter and not config.groups and all(date.year is None for date in survey.dates):
        warnings.append("no text has a year, so occurrences are counted but not dated.")
    if reference := config.reference:  # Last, because merely taking ukWaC's checksums is long work.
        surveyed = surveys["reference"] = _survey(
            reference, contents["reference"], config, inputs, warnings
        )
        check_language(config.language, reference, surveyed, {ANY_TIME: None}, inputs, warnings)
    compute = config.compute.model_copy(update={"cache": None})  # It is no part of the study.
    if len(targets) >= _MANY_TARGETS and "shards" not in compute.model_fields_set:
        compute = compute.model_copy(update={"shards": _SHARDS_FOR_MANY})
    auto_precision = bool(checkpoints or reader) and compute.precision == "auto"
    if auto_precision:  # Once, so that unlike nodes do not mix.
        precision = inputs.precision(compute.device, warnings)
        compute = compute.model_copy(update={"precision": precision})
    chosen = {"measure": config.measure, "verdict": config.verdict}
    settled = {
        "clustering": config.clustering.model_copy(update={"method": config.method}),
        "change": config.change.model_copy(update=chosen),
        "targets": targets,
        "uses_per_period": per_period,
        "discovery": discovery,
        "occurrences": occurrences,
        "models": models,
        "compounds": compounds,
        "primary": config.primary_model,
        "compute": compute,
    }
    return Plan(
        config=config.model_copy(update=settled),
        cache=cache,
        auto_precision=auto_precision,
        periods=periods,
        timeline=list(timeline),
        documents=documents,
        background_periods=background,
        pairs=list(pairs),
        target_list=config.targets.path if isinstance(config.targets, TargetFile) else None,
        golds=golds,
        rated=bool(survey.senses),
        compositionality=compositionality,
        files={key: held.files for key, held in contents.items()},
        shared_files={key: list(map(Path, seen.shared)) for key, seen in surveys.items()},
        checksums=inputs.checksums,
        sizes={path: Path(path).stat().st_size for path in inputs.checksums},
        most_uses=per_period * len(periods) if per_period else survey.most_uses,
        checkpoints=checkpoints,
        sense_models=sense_models,
        reader=reader,
        tasks={name: tasks.get(name, list(get_args(Task))) for name in models},
        labels=labels,
        judgments=judgments,
        counter=counter,
        further_models=further,
        warnings=warnings,
        plugins={n: m.fingerprint() for n, m in models.items() if isinstance(m, PerUse)}
        | {f"measure {n}": plugins.fingerprint("measures", n) for n in config.added_measures},
    )


def _with_datasets(config: Config, directory: Path, warnings: list[str]) -> Config:
    """Fetch each public set, which becomes a source like any other and brings its language."""
    for source in config.sources:
        if source.dataset:
            fetched, suits = fetch_dataset(source, DATASETS, directory / DOWNLOADS, warnings)
            unset = suits.keys() - config.model_fields_set if source is config.data else set()
            config = config.model_copy(update={source.key: fetched} | {k: suits[k] for k in unset})
    return config


def _survey(
    source: Source, contents: Contents, config: Config, inputs: Inputs, warnings: list[str]
) -> Survey:
    survey = inputs.survey(source, contents, config.language_settings)
    files = contents.files
    if not survey.dates:
        unless = f" that passes {source.key}.where" if source.where else ""
        raise InputError(f"{source.key}: no text was found{unless}.{survey.reasons}")
    warnings += survey.warnings
    sizable = [file for file in files if file.stat().st_size and not FORMATS[source.format].layout]
    if copies := len(sizable) - len(set(inputs.checksum(sizable))):
        warnings.append(
            f"{source.key}: {copies} files are copies of others. In a period's sample, a sentence "
            "counts once."
        )
    return survey
