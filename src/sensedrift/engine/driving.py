"""What the Snakefile asks for: the plan, and each job's settings, resources and batch."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from sensedrift.engine import conda, journal, lifeline, mending, slurm
from sensedrift.engine.allocation import Allocation
from sensedrift.engine.flags import bundles, is_forced, only_looks
from sensedrift.engine.forecast import forecast, on_cluster
from sensedrift.engine.internals import Internals, Job
from sensedrift.engine.preview import PREVIEW, Pending, foresee, reasons
from sensedrift.engine.sizes import Sizes
from sensedrift.errors import InputError, explained, refuse_windows
from sensedrift.layout import LAST_RUN, PLAN, SNAKEMAKE_LOG, WORK
from sensedrift.store.cache import Cache
from sensedrift.store.files import recall_json, write_json
from sensedrift.store.manifests import DONE, Manifest
from sensedrift.store.publishing import Publisher
from sensedrift.study import results_folder
from sensedrift.study.lock import is_read_only, lock
from sensedrift.study.planning.from_record import plan_from
from sensedrift.study.planning.plan import Plan
from sensedrift.study.stages import Task

_PYTHON = "SENSEDRIFT_PYTHON"  # A variable, so that moving the installation changes no command.


def work(folder: str) -> str:
    """Name the flag that stands for a job's folder. Snakemake would delete the folder itself."""
    return f"{WORK}/{folder}/{DONE}"


def step(*inputs: str) -> str:
    """Give the shell command that hands a rule's settings, folder and inputs to its script."""
    command = f'"${_PYTHON}" -P -m sensedrift.engine.client'
    named = "".join(f" --{name} {{input.{name}:q}}" for name in inputs)
    return f"{command} {{params:q}} {{log:q}} {{output:q}}{named} > {{log:q}} 2>&1"


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        print(explained(error), file=sys.stderr, flush=True)
        os._exit(1)  # Snakemake would follow any exception with a traceback.


class Driver:
    @_one_line_errors()
    def __init__(self, workflow: Any, config: dict[str, Any], logger: Any) -> None:
        refuse_windows()
        self._snakemake = snakemake = Internals(workflow, logger)
        self._logger, self._handed, self.root = logger, config.get("plan"), snakemake.root
        self._tasks: dict[str, Task] = {}  # by the rules' param
        self._params: dict[tuple[str, ...], str] = {}  # by stage and wildcards
        is_looking = snakemake.is_dry_run or only_looks(sys.argv)
        self._is_running = snakemake.is_main_process and not is_looking
        self.is_bundling = bundles(sys.argv)
        os.environ[_PYTHON] = sys.executable

        if snakemake.is_main_process:
            lifeline.end_with_command()
            self.cores = snakemake.cores
            self.plan = self._begin(config) if self._is_running else self._look(config)
        else:  # A cluster's job reads the rules again, later.
            self.plan = Plan.read(self.root / PLAN)
            self.cores = recall_json(self.root / LAST_RUN)["cores"]
            slurm.keep_node_scratch()
        sizes = Sizes(self.plan, self.root, self._is_current)
        self.allocation = Allocation(snakemake, sizes, self._tasks)
        self.environment = conda.deploy(snakemake, self.plan, _PYTHON)

    def settings(self, stage: str, **fixed: str) -> Callable[[Any], str]:
        """Give a rule's one param: the path of a file with its settings, named after its content.

        Snakemake compares the path, so it reruns a job just when its settings or code change.
        """
        return lambda wildcards: self._param(stage, dict(wildcards.items()) | fixed)

    def batch(self, stage: str, **fixed: str) -> Callable[[Any], str | None]:
        """Give a rule's group: the job on a cluster that a step shares with others."""
        return lambda wildcards: self._groups.get(self.settings(stage, **fixed)(wildcards))

    def succeeded(self) -> None:
        """Note that no job is left on a cluster, so the next run need not reach one to ask."""
        self.repeat_journal()
        if self._is_running and not self._snakemake.submits_at_once:
            self._note(cluster=False)

    def repeat_journal(self) -> None:
        for event in journal.Reader(self.root).news():
            if event["event"] == "failed":
                self._logger.error(f"Error: {event['text']} The log is {event['log']}")
            elif event["event"] == "notice" and event["stage"] != journal.NO_STAGE:
                self._logger.warning(event["text"])

    def _look(self, config: dict[str, Any]) -> Plan:
        results_folder.refuse_foreign(self.root)
        self._snakemake.while_looking(read_only=is_read_only(self.root), explain=self._explain)
        return self._planned(config)

    def _begin(self, config: dict[str, Any]) -> Plan:
        self._held = ExitStack()  # until the process ends
        self._held.enter_context(lock(self.root))
        plan = self._planned(config)
        journal.begin(self.root)
        results_folder.begin(plan, Publisher(self.root, self._tell))
        self._snakemake.drop_stale_locks()
        mending.mend(self.root, cores=self.cores, directory=self.root.resolve(), cache=plan.cache)
        plan.write(self.root / PLAN)
        return plan

    def _planned(self, config: dict[str, Any]) -> Plan:
        """Make the plan. Our loader reads the files again: Snakemake's takes "no" for false."""
        uses_conda, files = self._snakemake.uses_conda, list[Path]()
        if self._handed:
            plan = Plan.read(Path(self._handed))
        else:
            if command_line := self._snakemake.command_line():
                files, config, called_from = command_line
                files = files or results_folder.usual_configs(self.root, called_from, config)
            plan = plan_from(files, self.root, config, remember=self._is_running, conda=uses_conda)
            for warning in plan.warnings:
                self._logger.warning(f"Warning: {warning}")
        if uses_conda:
            conda.settle_precision(plan)
        return plan

    @_one_line_errors()
    def _param(self, stage: str, wildcards: dict[str, str]) -> str:
        """Name a job's settings file. A run writes it, which also marks the job as wanted."""
        if not self._params and (self._is_running or not self._snakemake.is_main_process):
            self._snakemake.spare_results()
        if not self._params and self._is_running:
            self._snakemake.spare_other_locks()
            self._note(forced=self._snakemake.forced)
        if (job := (stage, *wildcards.values())) not in self._params:
            task = Task.of(stage, self.plan, wildcards)
            self._params[job] = path = str(self.root / task.file)
            self._tasks[path] = task
            if self._is_running:
                write_json(task.content, Path(path), indent=None)
        return self._params[job]

    @cached_property
    @_one_line_errors()
    def _groups(self) -> dict[str | None, str]:
        """Name each step's batch. Snakemake first asks when it knows all that it will run."""
        if (snakemake := self._snakemake).is_local:
            return {}
        jobs = snakemake.jobs()
        if snakemake.is_main_process:
            slurm.refuse_managed_options(jobs)
        if self._is_running:
            self._note(cluster=os.path.relpath(".", self.root))
        return {} if snakemake.has_users_groups else self.allocation.groups(jobs)

    def _is_current(self, manifest: Manifest) -> bool:
        """Tell whether its job's settings are still those. A cluster's job knows only its own."""
        known = str(self.root / manifest.settings) in self._tasks
        return known or not self._snakemake.is_main_process

    def _note(self, **facts: object) -> None:
        write_json(recall_json(self.root / LAST_RUN) | facts, self.root / LAST_RUN)

    def _tell(self, text: str) -> None:
        journal.Writer(journal.NO_STAGE, "", SNAKEMAKE_LOG, self.root).tell(text)
        self._logger.warning(text)

    @_one_line_errors()
    def _explain(self) -> None:
        slurm.refuse_managed_options(jobs := self._snakemake.jobs())
        text = "\n".join(self._preview(jobs))
        if self._handed:
            Path(self._handed).with_name(PREVIEW).write_text(text, encoding="utf-8")
        self._logger.info(text)

    def _preview(self, jobs: list[Job]) -> Iterator[str]:
        def folder(flag: str) -> Path:
            return Path(flag).parent.relative_to(self.root)

        pending = {
            Pending(
                self._tasks[job.settings],
                tuple(folder(flag) for flags in job.inputs.values() for flag in flags),
                folder(job.outputs[0]),
                forced=is_forced(self._snakemake.forced, job.outputs),
                needed=job.is_needed,
            ): job
            for job in jobs
            if job.settings
        }
        foreseen = list(foresee(list(pending), self.root, Cache(self.root, self.plan.cache)))
        yield from reasons(foreseen)
        steps = {
            pending[job]: self.allocation.expected(pending[job], cached=cached)
            for job, cached, _ in foreseen
        }
        if steps:
            yield from forecast(list(steps.values()))
        if steps and shutil.which("sbatch"):
            batches = self.allocation.submissions(jobs)
            sent = [[steps[job] for job in batch if job in steps] for batch in batches]
            local = sum(not job.is_submitted for job in steps)
            yield from on_cluster(sent, local, self.plan.config.compute.shards)
