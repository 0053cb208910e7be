"""Check a config against the user's files, and settle all that it leaves open."""

from collections import Counter
from pathlib import Path

from sensedrift.config.models import Model, Transformer, Word2Vec, default_checkpoint
from sensedrift.config.schema import MAX_USES, USES_PER_PERIOD, Config
from sensedrift.config.sources import Background, Source, Target, TargetFile
from sensedrift.corpora.datasets import fetch_dataset
from sensedrift.corpora.dates import Periods, natural_periods, period_of
from sensedrift.corpora.entries import source_files
from sensedrift.corpora.formats import FORMATS
from sensedrift.corpora.records import Gold, Pair, Survey
from sensedrift.corpora.sheets import Sheet
from sensedrift.corpora.word_lists import read_gold, read_pairs, read_targets
from sensedrift.errors import InputError, suggestion
from sensedrift.models.checkpoints import fetch, layer_count, model_files
from sensedrift.naming import digest
from sensedrift.spelling import match_names, split_pos
from sensedrift.workflow.inputs import Inputs
from sensedrift.workflow.layout import CACHE, DOWNLOADS, PIPELINE
from sensedrift.workflow.plan import Checkpoint, Plan


def make_plan(config: Config, directory: Path = Path()) -> Plan:
    """Raises `InputError` for whatever can be known to be wrong."""
    config, inputs = _with_datasets(config, directory), Inputs(directory / CACHE)
    sources, warnings = (
        list(filter(None, [config.data, config.corpus, config.reference])),
        list[str](),
    )
    files = {source.key: source_files(source, warnings) for source in sources}
    survey = _survey(config.data, files["data"], config, inputs, warnings)
    periods: Periods = (
        dict(config.periods) or dict.fromkeys(config.data.paths) or natural_periods(survey.dates)
    )
    if len(periods) == 1:
        warnings.append("the data has one period, so senses are found but no change is scored.")
    documents = _documents(survey, periods, warnings)
    targets = _targets(config, survey, inputs, warnings)
    golds = _golds(config, survey, inputs, warnings)
    per_period = _uses_per_period(config, survey, len(periods))
    inputs.checksum([m.path for m in config.models.values() if isinstance(m, Word2Vec) and m.path])

    pairs = _pairs(config, inputs)
    _check_plots(config, [target.name for target in targets] + [pair.name for pair in pairs])
    background = periods
    if corpus := config.corpus:
        found = _survey(corpus, files["corpus"], config, inputs, warnings)
        background = _background_periods(corpus, found, len(periods))

    models, checkpoints = dict[str, Model](config.models), {}
    if layers := config.layers:
        for name, layer_set in layers.variants.items():
            models[name] = models[layers.model].model_copy(update={"layers": layer_set})
    for name, model in models.items():
        if isinstance(model, Transformer):
            models[name], checkpoints[name] = _transformer(name, model, config.language, inputs)
    if config.reference:  # Last, because merely taking ukWaC's checksums is long work.
        _survey(config.reference, files["reference"], config, inputs, warnings)
    compute = config.compute
    if checkpoints and compute.precision == "auto":  # Once, so that unlike nodes do not mix.
        compute = compute.model_copy(update={"precision": inputs.precision(compute.device)})
    settled = {
        "targets": targets,
        "uses_per_period": per_period,
        "models": models,
        "primary": config.primary_model,
        "compute": compute,
    }
    return Plan(
        config=config.model_copy(update=settled),
        periods=periods,
        documents=documents,
        background_periods=background,
        pairs=list(pairs),
        golds=golds,
        files=files,
        checksums=inputs.checksums,
        checkpoints=checkpoints,
        warnings=warnings,
    )


def _with_datasets(config: Config, directory: Path) -> Config:
    """A public set becomes a source like any other, and brings its language."""
    registry = PIPELINE / "resources" / "datasets.yaml"
    for source in filter(None, [config.data, config.corpus, config.reference]):
        if source.dataset:
            fetched, suits = fetch_dataset(source, registry, directory / DOWNLOADS)
            unset = suits.keys() - config.model_fields_set if source is config.data else set()
            config = config.model_copy(update={source.key: fetched} | {k: suits[k] for k in unset})
    return config


def _survey(
    source: Source, files: list[Path], config: Config, inputs: Inputs, warnings: list[str]
) -> Survey:
    survey = inputs.survey(source, files, config.language_settings)
    if not survey.dates:
        unless = f" that passes {source.key}.where" if source.where else ""
        raise InputError(f"{source.key}: no text was found{unless}.")
    warnings += survey.warnings
    return survey


def _documents(survey: Survey, periods: Periods, warnings: list[str]) -> dict[str, int]:
    """How many documents each period has. None may be without."""
    counts, left_out = dict.fromkeys(periods, 0), Counter[str]()
    spans = list(filter(None, periods.values()))
    for date, count in survey.dates.items():
        if name := period_of(date, periods):
            counts[name] += count
        elif date.year is None or date.last_year is None or not spans:
            left_out["that cannot be placed in a period"] += count
        elif any(first <= date.last_year and date.year <= last for first, last in spans):
            left_out["whose years lie only partly in a period"] += count
        else:
            left_out["dated outside the periods"] += count
    warnings += [f"left out {count} documents {why}." for why, count in left_out.items()]
    years = [year for date in survey.dates for year in date[:2] if isinstance(year, int)]
    for name, count in counts.items():
        if not count:
            span = "–".join(map(str, periods[name] or ()))
            found = (
                f"The text runs from {min(years)} to {max(years)}"
                if years
                else "No text has a year"
            )
            raise InputError(f'periods: "{name}" ({span}) has no text. {found}.')
    return counts


def _targets(config: Config, survey: Survey, inputs: Inputs, warnings: list[str]) -> list[Target]:
    if isinstance(config.targets, TargetFile):
        inputs.checksum([config.targets.path])
        listed = read_targets(
            Sheet(config.targets.path, config.targets.encoding, "targets"), warnings
        )
    else:
        listed = config.targets or [Target(name=name) for name in survey.targets]
    if not listed and not config.planted:
        raise InputError("targets: list the words to study, or give the path of a file that does.")

    kind, targets = FORMATS[config.data.format], dict[str, Target]()
    for target in listed:
        if kind.ready_made and target != Target(name=target.name):
            raise InputError(
                f'targets: the uses are ready-made, so give "{target.name}" by name only.'
            )
        if target.pos and not kind.tagged:
            raise InputError(
                f'targets: "{target.name}" has a pos, but the format {config.data.format} has no '
                "part-of-speech tags. Remove it."
            )
        if kind.tagged and target.name in survey.targets and target == Target(name=target.name):
            target = target.model_copy(update={"exact_lemma": True})  # as the set's authors did
        word, pos = split_pos(target.name)
        if pos and kind.tagged and not (target.forms or target.pos):
            target = target.model_copy(update={"forms": [word], "pos": pos})
        if targets.setdefault(target.name, target) != target:
            raise InputError(f'targets: "{target.name}" is listed twice, with different settings.')
    return list(targets.values())


def _golds(config: Config, survey: Survey, inputs: Inputs, warnings: list[str]) -> list[Gold]:
    golds = list(survey.golds)
    if golds and config.periods and any(gold.periods for gold in golds):
        warnings.append("the data's own change scores are for its own periods, so they go unused.")
        golds = []
    for name, files in config.gold.items():
        if name in ["planted", *(gold.name for gold in golds)]:
            raise InputError(
                f'gold: the name "{name}" is taken by the run\'s own gold. Use another.'
            )
        values = {}
        for task, path in ("graded", files.graded), ("binary", files.binary):
            inputs.checksum([path] if path else [])
            sheet = Sheet(path, files.encoding, f"gold.{name}") if path else None
            values[task] = read_gold(sheet, task, warnings) if sheet else {}
        golds.append(Gold(name, values["graded"], values["binary"]))
    return golds


def _background_periods(corpus: Background, survey: Survey, wanted: int) -> Periods:
    if FORMATS[corpus.format].ready_made:
        raise InputError(f"corpus: the format {corpus.format} holds uses, and not running text.")
    periods: Periods = (
        dict(corpus.periods) or dict.fromkeys(corpus.paths) or natural_periods(survey.dates)
    )
    _documents(survey, periods, [])
    if wanted not in (1, len(periods)):
        raise InputError(f"corpus.periods: name {wanted} periods, one for each of the data's.")
    return periods


def _pairs(config: Config, inputs: Inputs) -> list[Pair]:
    """The listed pairs of the pseudowords."""
    if not (pseudowords := config.pseudowords) or pseudowords.pairs == "data":
        return []
    if FORMATS[config.data.format].ready_made and not config.corpus:
        raise InputError('pseudowords: name a corpus to make them from, or set "pairs: data".')
    thesis = PIPELINE / "resources" / "pseudowords.tsv" if pseudowords.pairs == "thesis" else None
    if not (path := pseudowords.path or thesis):
        return []
    inputs.checksum([path])
    return read_pairs(Sheet(path, pseudowords.encoding, "pseudowords"))


def _check_plots(config: Config, words: list[str]) -> None:
    words = words + [planted.name for planted in config.planted]
    drawn_later = (
        config.pseudowords and config.pseudowords.pairs == "auto" and not config.pseudowords.path
    )
    for plot in config.plots:
        if not match_names([plot.target], words) and not (drawn_later and "/" in plot.target):
            raise InputError(
                f'plots: there is no word "{plot.target}". {suggestion(plot.target, words)}'
            )


def _uses_per_period(config: Config, survey: Survey, periods: int) -> int | None:
    ready_made = FORMATS[config.data.format].ready_made
    per_period = config.uses_per_period or (None if ready_made else USES_PER_PERIOD)
    if (per_period * periods if per_period else survey.most_uses) > MAX_USES:
        raise InputError(
            f"uses_per_period: a target can have at most {MAX_USES:,} uses in all. "
            f"Set it to {MAX_USES // periods} or less."
        )
    return per_period


def _transformer(
    name: str, model: Transformer, language: str, inputs: Inputs
) -> tuple[Transformer, Checkpoint]:
    if model.path:
        files = model_files(model.path)
        revision = digest([file.name for file in files], inputs.checksum(files))
        found = Checkpoint(name=model.path.name, folder=model.path, revision=revision)
    else:
        checkpoint = model.checkpoint or default_checkpoint(language)
        folder = fetch(checkpoint, model.revision)
        found = Checkpoint(name=checkpoint, folder=folder, revision=folder.name)
        model = model.model_copy(update={"checkpoint": checkpoint, "revision": found.revision})
    depth = layer_count(found.folder)
    if wrong := [layer for layer in model.layers if not -depth - 1 <= layer <= depth]:
        raise InputError(
            f"models.{name}.layers: {found.name} has no layer {wrong[0]}. "
            f"Its layers are 0 (the embeddings) to {depth}."
        )
    layers = sorted({layer % (depth + 1) for layer in model.layers})
    return model.model_copy(update={"layers": layers}), found
