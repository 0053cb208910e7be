"""The words of a run, their gold, and how many uses each gets."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sensedrift.config.change import Occurrences
from sensedrift.config.formats import FORMATS
from sensedrift.config.schema import MAX_USES, USES_PER_PERIOD, Config
from sensedrift.config.sources import Target, TargetFile
from sensedrift.errors import InputError, suggestion
from sensedrift.layout import PIPELINE
from sensedrift.spelling import match_names, split_pos
from sensedrift.study.planning.edits import edited_targets
from sensedrift.study.planning.inputs import Inputs
from sensedrift.text.dates import Periods, natural_periods, period_pairs
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.formats.survey import Survey
from sensedrift.text.gold.records import Gold, Pair
from sensedrift.text.gold.word_lists import read_gold, read_pairs, read_targets
from sensedrift.text.language.readings import TAGGERS


def settle_targets(
    config: Config, survey: Survey, beside: Sequence[Path], inputs: Inputs, warnings: list[str]
) -> list[Target]:
    if isinstance(config.targets, TargetFile):
        inputs.checksum([config.targets.path])
        sheet = Sheet(config.targets.path, config.targets.encoding, "targets")
        listed = read_targets(sheet, warnings)
    else:
        listed = config.targets or [Target(name=name) for name in survey.targets]
    for path in beside:
        listed = edited_targets(listed, path, warnings)
    kind, targets = FORMATS[config.data.format], dict[str, Target]()
    if config.discovery and kind.ready_made:
        raise InputError("targets: discovery needs running text, and these uses are ready-made.")
    for target in listed:
        if not kind.ready_made and re.search(r'\w[*?;,"“”]|[*"„“]\w', " ".join(target.spellings)):
            warnings.append(
                f"{target.name} is searched for with its punctuation. There are no wildcards."
            )
        in_tagged_set = kind.tagged and target.name in survey.targets
        if in_tagged_set and target.searched.is_bare:
            target = target.model_copy(update={"exact_lemma": True})  # as the set's authors did
        target = settle_target(target, config)
        if targets.setdefault(target.name, target) != target:
            raise InputError(f'targets: "{target.name}" is listed twice, with different settings.')
    return list(targets.values())


def settle_target(target: Target, config: Config) -> Target:
    """Refuse keys that this study cannot heed, and spell out a name such as `attack_nn`."""
    kind, searched_by = FORMATS[config.data.format], target.model_dump(exclude_defaults=True).keys()
    if kind.ready_made and searched_by - {"name", "cut", "modifier", "head"}:
        raise InputError(f'targets: the uses are ready-made, so give "{target.name}" by name only.')
    if target.cut and config.method != "average":
        raise InputError(
            f'targets: "{target.name}" has a cut, which {config.method} does not use. '
            'Set "clustering: {method: average}", or remove it.'
        )
    if target.pos and not (kind.tagged or config.language in TAGGERS):
        raise InputError(
            f'targets: "{target.name}" has a pos, but the format {config.data.format} has no '
            "part-of-speech tags, and only English and German have a tagger. Remove it."
        )
    word, pos = split_pos(target.name)
    has_tags = kind.tagged or (config.language in TAGGERS and not kind.ready_made)
    if pos and has_tags and not (target.forms or target.pos):
        return target.model_copy(update={"forms": [word], "pos": pos})
    return target


def settle_counted(config: Config, words: list[str], warnings: list[str]) -> Occurrences | None:
    """Spell the words to count as the targets are. Discovery may yet find any others."""
    if not ((counting := config.occurrences) and counting.targets):
        return counting
    names = [match_names([name], words).get(name, name) for name in counting.targets]
    if unknown := [name for name in names if name not in words and not config.discovery]:
        warnings.append(f"occurrences: {', '.join(unknown)} is no target, and is not counted.")
    return counting.model_copy(update={"targets": sorted(set(names))})


def settle_golds(config: Config, survey: Survey, inputs: Inputs, warnings: list[str]) -> list[Gold]:
    golds = _with_judged_change(config, survey, warnings)
    if golds and config.given_periods and any(gold.periods for gold in golds):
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


def _with_judged_change(config: Config, survey: Survey, warnings: list[str]) -> list[Gold]:
    """Give the data's own golds. What it does not publish follows from its words' ratings."""
    golds = {gold.periods: replace(gold) for gold in survey.golds}
    with_senses = {n: s for n, s in survey.senses.items() if any(map(any, s.values()))}
    pairs = period_pairs(natural_periods(survey.dates)) if survey.senses else []
    for number, pair in enumerate(pairs):
        gold, scope = golds.setdefault(pair, Gold(config.data.name, periods=pair)), ":".join(pair)
        if 2 * len(with_senses) <= len(survey.senses):
            if not gold.graded:
                across = {name: means[number] for name, means in survey.compare.items()}
                gold.graded = {name: -mean for name, mean in across.items() if mean}
                warnings.append(f"the graded gold for {scope} is −COMPARE, from the ratings.")
            continue
        for task in (task for task in ("graded", "binary") if not getattr(gold, task)):
            from sensedrift.evaluation.human import sense_change  # Slow, so only where needed.

            values = {
                name: change[task]
                for name, senses in with_senses.items()
                if (change := sense_change(*(senses.get(period, []) for period in pair)))
            }
            setattr(gold, task, values)
            warnings.append(f"the {task} gold for {scope} was computed from the senses.")
    return list(golds.values())


def settle_pairs(config: Config, inputs: Inputs) -> list[Pair]:
    """Read the listed pairs of the pseudowords."""
    if not (pseudowords := config.pseudowords) or pseudowords.pairs == "data":
        return []
    if config.ready_made and not config.corpus:
        raise InputError('pseudowords: name a corpus to make them from, or set "pairs: data".')
    thesis = PIPELINE / "resources" / "pseudowords.tsv" if pseudowords.pairs == "thesis" else None
    if not (path := pseudowords.path or thesis):
        return []
    inputs.checksum([path])
    return read_pairs(Sheet(path, pseudowords.encoding, "pseudowords"))


def check_planted(config: Config, periods: Periods) -> None:
    later = list(periods)[1:]
    for word in config.planted:
        if word.since and word.since not in later:
            raise InputError(
                f'planted: since "{word.since}" names no period after the first. '
                f"{suggestion(word.since, later)}"
            )


def check_plots(config: Config, words: list[str]) -> None:
    words = words + [planted.name for planted in config.planted]
    pseudowords = config.pseudowords
    drawn_later = pseudowords and pseudowords.pairs == "auto" and not pseudowords.path
    for plot in config.plots:
        merged = pseudowords and "/" in plot.target
        if merged and (plot.model or config.primary_model) not in config.pseudoword_models:
            raise InputError(
                f'plots: "{plot.target}" needs a model that is among pseudowords.models.'
            )
        if not match_names([plot.target], words) and not (drawn_later and "/" in plot.target):
            raise InputError(
                f'plots: there is no word "{plot.target}". {suggestion(plot.target, words)}'
            )


def settle_uses_per_period(config: Config, survey: Survey, periods: int) -> int | None:
    if config.uses_per_period == "all" and not config.ready_made:
        raise InputError(
            'uses_per_period: for a sense for every occurrence, set "occurrences: all" in its '
            f"place. Tests and scores need a sample, of {MAX_USES // periods:,} a period at most."
        )
    per_period = config.sample_size or (None if config.ready_made else USES_PER_PERIOD)
    if (per_period * periods if per_period else survey.most_uses) > MAX_USES:
        raise InputError(
            f"uses_per_period: a target can have at most {MAX_USES:,} uses in all. "
            f'Set it to {MAX_USES // periods} or less. "occurrences: all" gives the rest a sense.'
        )
    return per_period
