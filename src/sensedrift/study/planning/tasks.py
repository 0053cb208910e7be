"""What each model is for, and so which of them need senses and random words."""

from typing import get_args

from sensedrift.config.change import SENSE_MEASURES
from sensedrift.config.schema import Config, Task
from sensedrift.text.formats.survey import Survey
from sensedrift.text.gold.records import Gold

_RANDOM_WORDS = 40


def settle_tasks(config: Config, survey: Survey, golds: list[Gold]) -> dict[str, list[Task]]:
    """The primary model has all, for the ranking and the pages."""
    every: list[Task] = list(get_args(Task))
    experiments = set(config.experiments)
    planted = any(word.donor for word in config.planted)
    scored = {
        "graded": True,
        "binary": planted or any(gold.binary for gold in golds),
        "senses": planted or survey.has_senses,
    }
    needed = {
        "graded": True,
        "binary": not experiments.isdisjoint({"binary_change", "thresholds"}),
        "senses": bool({config.measure, config.verdict} & {*SENSE_MEASURES}),
    }
    cells, found = set(config.cells), {}
    for name in config.models:
        asked = config.tasks or [task for task in every if name not in cells or scored[task]]
        own = [task for task in every if task in asked or needed[task]]
        found[name] = every if name == config.primary_model else own
    return found


def settle_random_words(config: Config, tasks: dict[str, list[Task]]) -> int:
    if config.random_words is not None:
        return config.random_words
    others = any("binary" in own for name, own in tasks.items() if name != config.primary_model)
    absolute = config.second_condition in ("probability", *SENSE_MEASURES) and not others
    return (
        0
        if absolute and not (config.corpus or "thresholds" in config.experiments)
        else _RANDOM_WORDS
    )
