"""What Snakemake's jobs ask a cluster for, and which of them go there together."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from sensedrift.engine import costs
from sensedrift.engine.batches import FULL_SECONDS, MOST_STEPS, Step, batches
from sensedrift.engine.forecast import Expected
from sensedrift.engine.internals import Internals, Job
from sensedrift.engine.sizes import Sizes
from sensedrift.study.stages import Task

_LEAST_MINUTES = 10
_SHARED_MB = 4000  # A step that asks for more has a job of its own.
_SIZED = {"mem", "disk", "runtime", "tmpdir", ""}  # by the start of their names


class Allocation:
    def __init__(self, snakemake: Internals, sizes: Sizes, tasks: Mapping[str, Task]) -> None:
        self._snakemake, self._sizes, self._tasks = snakemake, sizes, tasks
        self._on_gpu: set[str] = set()  # stages
        self._rounds: dict[tuple[str, ...], int] = {}  # of a step's batch

    def needs(self, stage: str, *, gpu: bool = False) -> dict[str, Any]:
        """Give a rule's memory and run time, and a GPU if it can use the one that the config names.

        A retry asks for twice as much.
        """

        def resource(ask: Callable[[costs.Cost, int], float]) -> Callable[..., int]:
            def asked(wildcards: Any, input: Any, threads: int, attempt: int, rulename: str) -> int:
                cost = self._estimate(stage, wildcards, input, threads)
                rounds = self._rounds.get((rulename, *wildcards), 1)
                return math.ceil(ask(cost, rounds)) * int(2 ** (attempt - 1))

            return asked

        if on_gpu := gpu and self._sizes.plan.on_gpu:
            self._on_gpu.add(stage)
        return {
            "mem_mb": resource(lambda cost, _: 800 + 1.5 * cost.mb),
            "runtime": resource(lambda cost, rounds: _LEAST_MINUTES / rounds + cost.seconds / 20),
        } | ({"gpu": 1} if on_gpu and not self._has_gpu(stage) else {})

    def expected(self, job: Job, *, cached: bool = False) -> Expected:
        stage = self._tasks[str(job.settings)].stage
        cost = self._estimate(stage, job.wildcards, job.inputs, job.threads)
        on_gpu = stage in self._on_gpu
        return Expected(stage, costs.ANY_STEP if cached else cost, job.threads, on_gpu)

    def submissions(self, jobs: list[Job]) -> list[list[Job]]:
        """Give the jobs that a cluster would get, each as its steps."""
        steps = {job: self._step(job) for job in jobs if job.is_needed}
        before = {job: [earlier for earlier in job.before if earlier.is_needed] for job in steps}
        return [batch for batch in batches(steps, before) if batch[0].is_submitted]

    def groups(self, jobs: list[Job]) -> dict[str | None, str]:
        """Name each step's batch, by the file of its settings."""
        snakemake, groups = self._snakemake, {}
        if snakemake.is_main_process:
            snakemake.limit_cores()
            submitted = self.submissions(jobs)
        else:  # In a cluster's job, the graph is one batch.
            submitted = [[job for job in jobs if job.is_needed]]
        for number, batch in enumerate(batch for batch in submitted if len(batch) > 1):
            rounds = math.ceil(sum(job.threads for job in batch) / snakemake.job_cores)
            for job in batch:
                groups[job.settings] = f"batch{number}"
                self._rounds[job.rule, *job.wildcards.values()] = rounds
        snakemake.join_groups(groups.values(), MOST_STEPS)
        return groups

    def _step(self, job: Job) -> Step:
        if not (job.settings and job.is_submitted):
            return Step(None, 0)
        seconds, snakemake = self.expected(job).cost.seconds, self._snakemake
        sized = {name.partition("_")[0] for name in snakemake.resources.get(job.rule, ())}
        alone = (
            seconds > FULL_SECONDS / 3
            or job.resources["mem_mb"] > _SHARED_MB
            or job.rule in snakemake.threaded_rules
            or sized & _SIZED  # Snakemake would add up what the user asks for.
        )
        others = {k: v for k, v in job.resources.items() if k.partition("_")[0] not in _SIZED}
        kind = None if alone else (job.threads > 1, frozenset(others.items()))
        return Step(kind, (seconds + costs.START_SECONDS) * job.threads / snakemake.job_cores)

    def _estimate(self, stage: str, wildcards: Any, input: Any, threads: int) -> costs.Cost:
        folders = {
            name: [Path(flag).parent for flag in ([flags] if isinstance(flags, str) else flags)]
            for name, flags in input.items()
        }
        return costs.estimate(stage, self._sizes, dict(wildcards.items()), folders, threads)

    def _has_gpu(self, stage: str) -> bool:
        """Tell whether the user asks for a GPU in their cluster's way. Ours may clash with it."""
        rules = self._snakemake.resources.items()
        given = (values for rule, values in rules if not rule or rule.endswith(stage))
        requests = (values.get(key, "") for values in given for key in ("gres", "slurm_extra"))
        return any("gpu" in request for request in requests)
