"""The settings that the methods paragraph lists, because none of its sentences states them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sensedrift.config.kinds.interface import ModelKind
from sensedrift.config.schema import Config

# A key stands for all below it, and a star for any model's or target's name.
NO_EFFECT = {
    *("compute.cache", "compute.shards", "compute.count_jobs", "compute.memory_mb"),
    *("plots", "published", "published_by"),  # They only choose what is shown.
}
_IN_SENTENCES = """
    data.format data.path data.paths data.dataset data.version data.where data.groups
    language lemmatize periods period_bins groups balance deal_by uses_per_period random_words seed
    targets.*.name discovery.by discovery.count discovery.words discovery.min_uses primary sweeps
    senses judgments rivals occurrences
    clustering.method change.measure change.verdict change.fdr change.min_uses compute.precision
    models.*.kind models.*.checkpoint models.*.revision models.*.path models.*.size models.*.adapter
    models.*.view models.*.layers models.*.parts models.*.name models.*.context models.*.weighting
    models.*.dimensions models.*.window models.*.min_count models.*.vocabulary models.*.epochs
    models.*.alpha models.*.gamma models.*.associated models.*.frequent models.*.adapt.steps
"""
_UNLISTED = NO_EFFECT | set(_IN_SENTENCES.split())
_MOST_ITEMS = 10  # of a list


def stated_models(config: Config) -> dict[str, ModelKind]:
    """The primary model first, and then the others. A sweep's first cell stands for all."""
    further_cells = {cell for sweep in config.sweeps.values() for cell in list(sweep.cells)[1:]}
    others = (name for name in config.main_models if name not in further_cells)
    return {name: config.models[name] for name in (config.primary_model, *others)}


def other_settings(config: Config) -> str:
    """List the settings that differ from their defaults, as in `data (lines: paragraphs)`."""
    changed = config.model_dump(exclude_defaults=True, exclude={"models", "targets"})
    listed = _unstated(changed, "")
    targets = config.targets if isinstance(config.targets, list) else []
    by_target = {target.name: target for target in targets}
    for key, sections in ("targets", by_target), ("models", stated_models(config)):
        by_name = {
            name: _unstated(section.model_dump(exclude_defaults=True), f"{key}.*.")
            for name, section in sections.items()
        }
        listed[key] = [_entry(name, settings) for name, settings in by_name.items() if settings]
    return "; ".join(_entry(key, value) for key, value in listed.items() if value != [])


def listing(items: Iterable[Any]) -> str:
    """Join the items with commas. The end of a long list is counted."""
    texts = list(map(_text, items))
    rest = f" and {len(texts) - _MOST_ITEMS:,} more, which run.json has"
    return ", ".join(texts[:_MOST_ITEMS]) + rest * (len(texts) > _MOST_ITEMS)


def _unstated(settings: dict[str, Any], prefix: str) -> dict[str, Any]:
    kept = {}
    for key, value in settings.items():
        if prefix + key in _UNLISTED:
            continue
        if isinstance(value, dict):
            value = _unstated(value, f"{prefix}{key}.")
        if value != {}:
            kept[key] = value
    return kept


def _entry(key: str, value: Any) -> str:
    return f"{key}{' ' if isinstance(value, dict) else ': '}{_text(value)}"


def _text(value: Any) -> str:
    """Spell out a value. A file goes by its name alone, as a folder's name can be a person's."""
    if isinstance(value, dict):
        return f"({'; '.join(_entry(*item) for item in value.items())})"
    if isinstance(value, list | tuple):
        return listing(value)
    if isinstance(value, Path):
        return value.name
    return str(value).lower() if isinstance(value, bool) else str(value)
