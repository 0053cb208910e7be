"""What the Snakefile asks: the plan, each job's settings and resources, and the hooks around them.

A `module` has no `onstart`, so the hooks hang on Snakemake's log records.
"""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from sensedrift.engine.allocation import Allocation, job_cores
from sensedrift.engine.flags import only_looks
from sensedrift.engine.forecast import forecast, on_cluster
from sensedrift.engine.preview import PREVIEW, Pending, foresee, reasons
from sensedrift.engine.sizes import Sizes
from sensedrift.errors import InputError, explained, refuse_windows
from sensedrift.layout import LAST_RUN, PLAN, RESULTS, SEALED, SNAKEMAKE_LOG, WORK
from sensedrift.running import (
    conda,
    journal,
    lifeline,
    mending,
    snakemake_locks,
    stages,
    studies,
    submitting,
)
from sensedrift.store.cache import Cache
from sensedrift.store.files import recall_json, write_json
from sensedrift.store.manifests import Manifest
from sensedrift.store.publishing import Publisher
from sensedrift.store.store import Task
from sensedrift.study.lock import is_read_only, lock
from sensedrift.study.planning.from_record import plan_from
from sensedrift.study.planning.plan import Plan

_PYTHON = "SENSEDRIFT_PYTHON"  # A variable, so that moving the installation changes no command.


def step(*inputs: str) -> str:
    """The shell command that hands a rule's settings, folder and named inputs to its script."""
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


class _Everything(set[Any]):
    def __contains__(self, _: object) -> bool:
        return True


class Driver:
    @_one_line_errors()
    def __init__(self, workflow: Any, config: dict[str, Any], logger: Any) -> None:
        refuse_windows()
        self._workflow, self._logger, self._handed = workflow, logger, config.get("plan")
        os.environ[_PYTHON] = sys.executable
        self._tasks: dict[str, Task] = {}  # by the rules' param
        self._jobs: dict[object, list[tuple[Any, Task, list[Path]]]] = {}  # by Snakemake's ids
        self.root = Path(workflow.modifier.modify_path(str(RESULTS), "output")).parent
        self._publisher, self._begun = Publisher(self.root, self._tell), False
        self._start(config)
        sizes = Sizes(self.plan, self.root, self._is_current)
        self.allocation = Allocation(workflow, sizes, self._task_of)

    def _start(self, config: dict[str, Any]) -> None:
        workflow, logger = self._workflow, self._logger
        if not workflow.is_main_process:  # A cluster's job reads the rules again, later.
            self.plan = Plan.read(self.root / PLAN)
            self.cores: int = recall_json(self.root / LAST_RUN)["cores"]
            submitting.keep_node_scratch()
            logger.addFilter(self._prepare_groups)
            return
        lifeline.end_with_command()
        self.cores = workflow.resource_settings.cores or job_cores(workflow.resource_settings)
        if workflow.output_settings.dryrun or only_looks(sys.argv):
            studies.refuse_foreign(self.root)
            self.plan = self._planned(config, remember=False)
            logger.addFilter(self._explain_dry_run)
            if is_read_only(self.root):
                logger.addFilter(self._overlook_protection)
            return
        self._held = ExitStack()  # until the process ends
        self._held.enter_context(lock(self.root))
        self.plan = self._planned(config, remember=True)
        journal.begin(self.root)
        studies.begin(self.plan, self._publisher)
        self._last_run = {
            "cores": self.cores,
            "directory": self.root.resolve(),
            "cache": self.plan.cache,
        }
        snakemake_locks.drop_stale(self.root)
        self._sealed = mending.mend(self.root, **self._last_run).leading_to([SEALED])
        self.plan.write(self.root / PLAN)
        for hook in self._spare_other_locks, self._prepare_jobs, self._prepare_groups:
            logger.addFilter(hook)

    def settings(self, stage: str, **fixed: str) -> Callable[[Any], str]:
        """A rule's one param: the path of a file with the job's settings, named after its content.

        Snakemake compares the path, so it reruns a job just when its settings or code change.
        """

        def param(wildcards: Any) -> str:
            with _one_line_errors():
                task = stages.task_for(stage, self.plan, dict(wildcards.items()) | fixed)
            self._tasks[path := str(self.root / stages.frozen(task)[0])] = task
            return path

        return param

    def _is_current(self, manifest: Manifest) -> bool:
        """Whether its job's settings are still those. A cluster's job knows only its own."""
        known = str(self.root / manifest.settings) in self._tasks
        return known or not self._workflow.is_main_process

    @_one_line_errors()
    def finish_rules(self) -> None:
        """Call it after the last rule."""
        self.allocation.batch_rules()
        conda.deploy(self._workflow, self.plan, _PYTHON)

    def succeeded(self) -> None:
        """No job is left on a cluster, so the next run need not reach one to ask."""
        self.repeat_journal()
        if self._begun and not self._workflow.remote_execution_settings.immediate_submit:
            write_json(recall_json(self.root / LAST_RUN) | {"cluster": False}, self.root / LAST_RUN)

    def repeat_journal(self) -> None:
        for event in journal.Reader(self.root).news():
            if event["event"] == "failed":
                self._logger.error(f"Error: {event['text']} The log is {event['log']}")
            elif event["event"] == "notice" and event["stage"] != journal.NO_STAGE:
                self._logger.warning(event["text"])

    def _planned(self, config: dict[str, Any], *, remember: bool) -> Plan:
        """The plan, fitted to the environment that the jobs will run in."""
        plan = self._read_plan(config, remember=remember)
        if conda.is_on(self._workflow):
            conda.settle_precision(plan)
        return plan

    def _read_plan(self, config: dict[str, Any], *, remember: bool) -> Plan:
        """Our own loader reads the files again: Snakemake's takes the word "no" for false."""
        if self._handed:
            return Plan.read(Path(self._handed))
        workflow, files = self._workflow, []
        if workflow.modifier.is_main_snakefile():
            files = list(map(Path, workflow.overwrite_configfiles or []))
            config = dict(workflow.config_settings.config)
            if not files:
                files = studies.usual_configs(self.root, Path(workflow.workdir_init), config)
        plan = plan_from(files, self.root, config, remember=remember, conda=conda.is_on(workflow))
        for warning in plan.warnings:
            self._logger.warning(f"Warning: {warning}")
        return plan

    def _tell(self, text: str) -> None:
        journal.Writer(journal.NO_STAGE, "", SNAKEMAKE_LOG, self.root).tell(text)
        self._logger.warning(text)

    def _task_of(self, job: Any) -> Task | None:
        is_ours = job.output and Path(job.output[0]).is_relative_to(self.root / WORK)
        return self._tasks[str(job.params[0])] if is_ours else None

    def _ours(self) -> Iterator[tuple[Any, Task, list[Path]]]:
        """Each of our jobs in the graph, with its task and its outputs."""
        for job in self._workflow.dag.jobs:
            if task := self._task_of(job):
                yield job, task, [Path(path).relative_to(self.root) for path in job.output]

    def _is_forced(self, job: Any) -> bool:
        asked = self._workflow.dag_settings
        named = {job.rule.name, *map(str, job.output)}
        targets = asked.targets if asked.forcetargets else ()
        return bool(asked.forceall or not named.isdisjoint(map(str, [*asked.forcerun, *targets])))

    def _overlook_protection(self, _: Any) -> bool:
        """Snakemake refuses outputs that it cannot write, even if it only looks."""
        if self._workflow.dag is not None:
            self._workflow.dag._checked_needrun_jobs = _Everything()
        return True

    def _spare_other_locks(self, _: Any) -> bool:
        """At every record, because none tells that Snakemake has taken its locks."""
        snakemake_locks.release_only_taken(self._workflow.persistence)
        return True

    def _prepare_groups(self, record: Any) -> bool:
        """Just before they are submitted. A retry works out their resources anew."""
        if getattr(record, "event", None) == "job_started" and not self._workflow.local_exec:
            for job in list(self._workflow.scheduler.running):
                if job.is_group() and job.jobid in record.jobs:
                    submitting.report_errors(job, self._logger)
                    if all(map(self._task_of, job)):
                        submitting.ask_once(job, self._workflow)
        return True

    @_one_line_errors()
    def _prepare_jobs(self, record: Any) -> bool:
        """Just before Snakemake deletes their outputs, which can be hours after the run began."""
        if getattr(record, "event", None) != "job_started":
            return True
        if not self._begun:
            self._begin()
        for job, task, outputs in (own for name in record.jobs for own in self._jobs.get(name, ())):
            if outputs[0] in self._sealed or len(self._sealed) == 1:
                mending.unseal(self.root)
            self._publisher.keep(outputs[1:])
            file, content = stages.frozen(task)
            write_json(content, self.root / file)
            if self._is_forced(job):
                journal.force(outputs[0], self.root)
        return True

    def _begin(self) -> None:
        self._begun, ours = True, {own[0]: own for own in self._ours()}
        for one in self._workflow.dag.get_jobs_or_groups():
            steps = one if one.is_group() else [one]
            self._jobs[one.jobid] = [ours[job] for job in steps if job in ours]
        if not self._workflow.local_exec:
            self._check_submissions()
        now = {
            "cluster": not self._workflow.local_exec and os.path.relpath(".", self.root),
            "outputs": [outputs[0] for _, _, outputs in ours.values()],
            "settings": [Path(path).relative_to(self.root) for path in self._tasks],
        }
        write_json(recall_json(self.root / LAST_RUN) | now, self.root / LAST_RUN)

    def _check_submissions(self) -> None:
        jobs = filter(self._task_of, self._workflow.dag.needrun_jobs())
        submitting.refuse_managed_options(j for j in jobs if self.allocation.is_submitted(j.rule))

    @_one_line_errors()
    def _explain_dry_run(self, record: Any) -> bool:
        """Snakemake has no hook for a dry run, but logs once it knows which jobs it would run."""
        knows = getattr(record, "event", None) == "run_info" or "Nothing to be" in str(record.msg)
        if knows and self._workflow.output_settings.dryrun:
            self._logger.removeFilter(self._explain_dry_run)
            self._check_submissions()
            text = "\n".join(self._preview())
            if self._handed:
                Path(self._handed).with_name(PREVIEW).write_text(text, encoding="utf-8")
            self._logger.info(text)
        return True

    def _preview(self) -> Iterator[str]:
        needed, allocation = set(self._workflow.dag.needrun_jobs()), self.allocation
        jobs = {
            Pending(
                task,
                tuple(Path(path).relative_to(self.root) for path in job.input),
                outputs[0],
                forced=self._is_forced(job),
                needed=job in needed,
            ): job
            for job, task, outputs in self._ours()
        }
        foreseen = list(foresee(list(jobs), self.root, Cache(self.root, self.plan.cache)))
        yield from reasons(foreseen)
        steps = {
            jobs[own.job]: allocation.expected(jobs[own.job], own.job.task.stage, cached=own.cached)
            for own in foreseen
        }
        if steps:
            yield from forecast(list(steps.values()))
        if steps and shutil.which("sbatch"):
            sent = [[steps[j] for j in own if j in steps] for own in allocation.submissions()]
            local = sum(not allocation.is_submitted(job.rule) for job in steps)
            yield from on_cluster(sent, local, self.plan.config.compute.shards)
