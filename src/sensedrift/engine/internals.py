"""All that sensedrift takes from Snakemake beyond what that documents, and what it mends there.

`pyproject.toml` pins Snakemake for this module's sake, and a test names any attribute that is gone.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from sensedrift.layout import RESULTS, SNAKEMAKE, WORK

# What the steps of a batch need side by side, or one after another.
_ADDED = re.compile(r"(mem|disk)(_mi?b)?|runtime|_cores|_nodes")


@dataclass(eq=False)
class Job:
    """A job in Snakemake's graph."""

    rule: str
    wildcards: dict[str, str]
    settings: str | None  # its file, if the job is ours
    inputs: dict[str, list[str]]
    outputs: list[str]
    resources: dict[str, Any]
    threads: int
    is_needed: bool
    is_submitted: bool  # on a cluster
    before: list["Job"] = field(default_factory=list)


class Internals:
    def __init__(self, workflow: Any, logger: Any) -> None:
        self._workflow, self._logger = workflow, logger
        self.root = Path(workflow.modifier.modify_path(str(RESULTS), "output")).parent
        self.is_main_process: bool = workflow.is_main_process  # A cluster's job has its own.
        self.is_dry_run: bool = workflow.output_settings.dryrun
        methods = workflow.deployment_settings.deployment_method
        self.uses_conda = any(method.name == "CONDA" for method in methods)

        given = workflow.resource_settings
        most = getattr(given.max_threads, "value", given.max_threads)
        self.job_cores: int = min(filter(None, [given.cores, most]), default=4)  # on a cluster
        self.cores: int = given.cores or self.job_cores
        self.threaded_rules = set(given.overwrite_threads)

    @property
    def resources(self) -> dict[str, dict[str, str]]:
        """The resources that the user sets, by rule. Those for all rules are under no name."""
        given = self._workflow.resource_settings
        by_rule = {**given.overwrite_resources, "": given.default_resources or {}}
        return {
            rule: {key: str(getattr(value, "raw", value)) for key, value in values.items()}
            for rule, values in by_rule.items()
        }

    def command_line(self) -> tuple[list[Path], dict[str, Any], Path] | None:
        """Give the call's config files, its `--config`, and its folder. A module has none."""
        if not (workflow := self._workflow).modifier.is_main_snakefile():
            return None
        files = list(map(Path, workflow.overwrite_configfiles or []))
        return files, dict(workflow.config_settings.config), Path(workflow.workdir_init)

    # The rest is known once the graph is being built.

    @property
    def forced(self) -> list[str]:
        """Patterns for the outputs of the jobs that are to ignore the cache."""
        asked, rules = self._workflow.dag_settings, {r.name: r.output for r in self._workflow.rules}
        names = set(map(str, [*asked.forcerun, *(asked.targets if asked.forcetargets else ())]))
        outputs = [file.regex().pattern for name in names & rules.keys() for file in rules[name]]
        return [".*"] if asked.forceall else [*outputs, *map(re.escape, names - rules.keys())]

    @property
    def submits_at_once(self) -> bool:
        return bool(self._workflow.remote_execution_settings.immediate_submit)

    @property
    def is_local(self) -> bool:
        return bool(self._workflow.local_exec)

    @property
    def has_users_groups(self) -> bool:
        return bool(self._workflow.group_settings.overwrite_groups)

    def jobs(self) -> list[Job]:
        dag, jobs = self._workflow.dag, {}
        needed = set(dag.needrun_jobs())
        for job in sorted(dag.jobs, key=lambda job: job.jobid):
            is_ours = job.output and Path(job.output[0]).is_relative_to(self.root / WORK)
            is_sized = is_ours or job in needed
            jobs[job] = Job(
                job.rule.name,
                dict(job.wildcards.items()),
                str(job.params[0]) if is_ours else None,
                {name: [f] if isinstance(f, str) else list(f) for name, f in job.input.items()},
                list(map(str, job.output)),
                dict(job.resources.items()) if is_sized else {},
                job.threads if is_sized else 1,
                job in needed,
                not (job.rule.norun or job.rule.name in self._workflow._localrules),
            )
        for job, plain in jobs.items():
            plain.before = [jobs[earlier] for earlier in dag.job_dependencies(job)]
        return list(jobs.values())

    def while_looking(self, *, read_only: bool, explain: Callable[[], None]) -> None:
        """Hook into a dry run by its log, to which Snakemake writes once it knows its jobs."""

        def watch(_: object) -> bool:
            if read_only and self._workflow.dag is not None:  # It refuses outputs it cannot write.
                self._workflow.dag._checked_needrun_jobs = _Everything()
            if self.is_dry_run and self._workflow.scheduler is not None:
                self._logger.removeFilter(watch)
                explain()
            return True

        self._logger.addFilter(watch)

    def drop_stale_locks(self) -> None:
        """Remove a dead run's locks. Hold the study's own lock, which shows that it is dead."""
        for file in (SNAKEMAKE / "locks").glob("*.lock"):
            with suppress(FileNotFoundError):  # Another workflow has just ended.
                paths = file.read_text(errors="replace").splitlines()
                if any(Path(path).is_relative_to(self.root / WORK) for path in paths):
                    file.unlink()

    def spare_other_locks(self) -> None:
        """Keep Snakemake from removing other workflows' locks when this run ends."""
        persistence = self._workflow.persistence
        if (taken := getattr(persistence, "_lockfile", None)) is not None:  # A database has none.

            def release() -> None:
                while taken:
                    Path(taken.popitem()[1]).unlink(missing_ok=True)

            persistence._delete_locks = release

    def spare_results(self) -> None:
        """Keep Snakemake from deleting an `update` output when its job has failed on a cluster.

        It does so where it has no backup, and the user may have edited the file.
        """
        restore, results = self._workflow.persistence.restore_output, self.root / RESULTS
        self._workflow.persistence.restore_output = lambda p: (
            restore(p) or p.is_relative_to(results)
        )

    def limit_cores(self) -> None:
        """Bound a group's cores, here and when its node works out what to ask of `srun`."""
        self._workflow.global_resources["_cores"] = self.job_cores
        self._workflow.resource_settings.cores = self.job_cores

    def join_groups(self, names: Iterable[str], most_steps: int) -> None:
        """Let steps share a job though they do not depend on each other, and mend such a job.

        It passes through three Snakemakes: the run's, one that calls `srun` on the node, and the
        one that `srun` starts. The first two each work out what it asks for.
        """
        from snakemake.jobs import GroupJob

        def mended(group: Any) -> Any:
            if group._resources is None:
                self._report_errors(group)
                self._ask_once(group, summed.fget(group))
            return summed.fget(group)

        self._workflow.group_settings.group_components = dict.fromkeys(names, most_steps)
        summed: Any = vars(GroupJob)["resources"]
        GroupJob.resources = property(mended)

    def _ask_once(self, group: Any, totals: Any) -> None:
        """Ask for an account, a node or a GPU as each step does, and not for their sum."""
        outputs = (Path(step.output[0]) for step in group if step.output)
        if all(output.is_relative_to(self.root / WORK) for output in outputs):
            for name, total in totals.items():
                if isinstance(total, int) and not _ADDED.fullmatch(name):
                    group._resources[name] = max(step.resources.get(name, 0) for step in group)
                    if name != "gpu" and name not in self._workflow.global_resources:
                        # Passed on as the job's limit, it would let only one step run at a time.
                        self._workflow.resource_scopes[name] = "excluded"

    def _report_errors(self, group: Any) -> None:
        """Make a group fail as a single job does, with what the cluster said of it."""

        def log_error(log: Callable[..., None], msg: str = "", **details: Any) -> None:
            self._logger.error(f"Error in group of steps: {msg}")
            log(msg, **details)

        if not hasattr(group, "rule"):
            # The plugin's handler of exceptions names the rule. If it fails itself, the run hangs.
            group.rule = SimpleNamespace(name=group.name)
            group.log_error = partial(log_error, group.log_error)


def forbidden_slurm_options() -> Iterable[str]:
    """Give the patterns that the Slurm plugin refuses in `slurm_extra`."""
    from snakemake_executor_plugin_slurm.validation import get_forbidden_slurm_options

    return list(get_forbidden_slurm_options())


class _Everything(set[Any]):
    def __contains__(self, _: object) -> bool:
        return True
