"""The table that ends a dry run: what each stage is expected to take."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from sensedrift.engine.costs import START_SECONDS, Cost
from sensedrift.terminal import columns

_HEADER = ["Stage", "Steps", "CPU hours", "GPU hours", "Memory GB", "Disk MB", "Files"]


class Expected(NamedTuple):
    stage: str
    cost: Cost
    threads: int
    gpu: bool


def forecast(steps: list[Expected]) -> Iterator[str]:
    """Lay out the table, with the stages in the order of their first steps."""
    stages = dict.fromkeys(step.stage for step in steps)
    rows = [_row(stage, [step for step in steps if step.stage == stage]) for stage in stages]
    yield from columns([_HEADER, *rows, _row("all", steps)])
    yield "These are estimates. Memory is that of the largest step, and an hour is one core's."


def on_cluster(jobs: list[list[Expected]], local: int, shards: int) -> Iterator[str]:
    steps = [step for job in jobs for step in job]
    gpus = sum(any(step.gpu for step in job) for job in jobs)
    yield f"Jobs on Slurm: {len(jobs)}, {gpus} with a GPU. Steps on the login node: {local}."
    starts = sum(step.threads for step in steps) * START_SECONDS / 3600
    yield f"Starting the steps there adds about {_rounded(starts)} CPU hours."
    seconds = sorted(step.cost.seconds for step in steps)
    if shards > 1 and seconds and seconds[len(seconds) * 9 // 10] < 10 * START_SECONDS:
        yield f"Most steps are short. A compute.shards below {shards} would save time and files."


def _row(stage: str, steps: list[Expected]) -> list[object]:
    return [
        stage,
        len(steps),
        _rounded(sum(step.cost.seconds * step.threads for step in steps) / 3600),
        _rounded(sum(step.cost.seconds * step.gpu for step in steps) / 3600),
        _rounded(max(step.cost.mb for step in steps) / 1024),
        _rounded(sum(step.cost.disk for step in steps)),
        round(sum(step.cost.files for step in steps)),
    ]


def _rounded(number: float) -> str:
    """Round to two significant figures."""
    places = 1 - math.floor(math.log10(number)) if number else 0
    return f"{round(number, places):,.{max(places, 0)}f}"
