"""What Snakemake's jobs ask a cluster for, and which of them go there together."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from sensedrift.engine import costs
from sensedrift.engine.batches import FULL_SECONDS, MOST_STEPS, Step, batches
from sensedrift.engine.forecast import Expected
from sensedrift.engine.sizes import Sizes
from sensedrift.store.store import Task

_LEAST_MINUTES = 10
_SHARED_MB = 4000  # A step that asks for more has a job of its own.
_SIZED = {"mem", "disk", "runtime", "tmpdir", ""}  # by the start of their names
_GROUP = "batch"


def job_cores(settings: Any) -> int:
    """The most cores that one job on a cluster asks for, by Snakemake's resource settings."""
    most = getattr(settings.max_threads, "value", settings.max_threads)
    return min(filter(None, [settings.cores, most]), default=4)


class Allocation:
    def __init__(self, workflow: Any, sizes: Sizes, task_of: Callable[[Any], Task | None]) -> None:
        self._workflow, self._sizes, self._task_of = workflow, sizes, task_of
        self._others = set(workflow.rules)  # of a workflow that has ours as a module
        self._on_gpu: set[str] = set()  # stages
        self._rounds: dict[tuple[str, ...], int] = {}  # of a step's batch

    def needs(self, stage: str, *, gpu: bool = False) -> dict[str, Any]:
        """A rule's memory and run time, and a GPU if it can use the one that the config names.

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

    def expected(self, job: Any, stage: str, *, cached: bool = False) -> Expected:
        cost = self._estimate(stage, job.wildcards, job.input, job.threads)
        on_gpu = stage in self._on_gpu
        return Expected(stage, costs.ANY_STEP if cached else cost, job.threads, on_gpu)

    def batch_rules(self) -> None:
        """Call it once our rules are defined."""
        for rule in set(self._workflow.rules) - self._others:
            if self.is_submitted(rule):
                rule.group = partial(self._group, rule.name)

    def is_submitted(self, rule: Any) -> bool:
        return not (rule.norun or rule.name in self._workflow._localrules)

    def submissions(self) -> list[list[Any]]:
        """The jobs that a cluster would get, each as its steps."""
        jobs = sorted(self._workflow.dag.needrun_jobs(), key=lambda job: job.jobid)
        steps = {job: self._step(job) for job in jobs}
        before = {
            job: [own for own in self._workflow.dag.job_dependencies(job) if own in steps]
            for job in jobs
        }
        return [batch for batch in batches(steps, before) if self.is_submitted(batch[0].rule)]

    @cached_property
    def _cores(self) -> int:
        return job_cores(self._workflow.resource_settings)

    def _step(self, job: Any) -> Step:
        if not (task := self._task_of(job)) or not self.is_submitted(job.rule):
            return Step(None, 0)
        seconds, given = (
            self.expected(job, task.stage).cost.seconds,
            self._workflow.resource_settings,
        )
        sized = {
            name.partition("_")[0] for name in given.overwrite_resources.get(job.rule.name, ())
        }
        alone = (
            seconds > FULL_SECONDS / 3
            or job.resources.mem_mb > _SHARED_MB
            or job.rule.name in given.overwrite_threads
            or sized & _SIZED  # Snakemake would add up what the user asks for.
        )
        others = {k: v for k, v in job.resources.items() if k.partition("_")[0] not in _SIZED}
        kind = job.threads > 1, frozenset(others.items())
        return Step(
            None if alone else kind, (seconds + costs.START_SECONDS) * job.threads / self._cores
        )

    def _group(self, rule: str, wildcards: Any) -> str | None:
        return self._groups.get((rule, *wildcards))

    @cached_property
    def _groups(self) -> Mapping[tuple[str, ...], str]:
        """Snakemake first asks for a job's group when it knows all that it will run."""
        workflow, groups = self._workflow, {}
        if workflow.local_exec or workflow.group_settings.overwrite_groups:
            return {}
        if workflow.is_main_process:
            # They bound a group's, here and when its node works out what to ask of `srun`.
            workflow.global_resources["_cores"] = workflow.resource_settings.cores = self._cores
            found = self.submissions()
        else:  # In a cluster's job, the graph is one batch.
            found = [list(workflow.dag.needrun_jobs())]
        for number, batch in enumerate(batch for batch in found if len(batch) > 1):
            for job in batch:
                groups[key := (job.rule.name, *job.wildcards)] = f"{_GROUP}{number}"
                self._rounds[key] = math.ceil(sum(job.threads for job in batch) / self._cores)
        # Otherwise only steps that depend on each other share a job.
        workflow.group_settings.group_components = dict.fromkeys(groups.values(), MOST_STEPS)
        return groups

    def _estimate(self, stage: str, wildcards: Any, input: Any, threads: int) -> costs.Cost:
        named = {name: [own] if isinstance(own, str) else own for name, own in input.items()}
        folders = {name: list(map(Path, own)) for name, own in named.items()}
        return costs.estimate(stage, self._sizes, dict(wildcards.items()), folders, threads)

    def _has_gpu(self, stage: str) -> bool:
        """Whether the user asks for it in their cluster's own way, beside which ours may clash."""
        given = self._workflow.resource_settings
        rules = (own for rule, own in given.overwrite_resources.items() if rule.endswith(stage))
        return any(
            key in ("gres", "slurm_extra") and "gpu" in str(getattr(value, "raw", value))
            for own in (given.default_resources or {}, *rules)
            for key, value in own.items()
        )
