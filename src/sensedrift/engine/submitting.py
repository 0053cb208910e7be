"""What Snakemake and its Slurm plugins get wrong when they submit our jobs.

A job passes through three Snakemakes: the run's, one that calls `srun` on the node, and the one
that `srun` starts. The first two each work out what a batch asks for.
"""

import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from types import SimpleNamespace
from typing import Any

from sensedrift.errors import InputError

# What the steps of a batch need side by side, or one after another.
_ADDED = re.compile(r"(mem|disk)(_mi?b)?|runtime|_cores|_nodes")


def refuse_managed_options(jobs: Iterable[Any]) -> None:
    """Refuse now a `slurm_extra` that the plugin would refuse only when its job's turn comes."""
    from snakemake_executor_plugin_slurm.validation import get_forbidden_slurm_options

    for job in jobs:
        for pattern in get_forbidden_slurm_options():
            if option := re.search(pattern, str(job.resources.get("slurm_extra", ""))):
                raise InputError(
                    f"slurm_extra of the rule {job.rule.name} has {option[0].strip(' =')}, which "
                    "Snakemake's Slurm plugin forbids there. Give it as a resource of its own, "
                    "such as gres=gpu:1, slurm_account=NAME, slurm_partition=NAME or runtime=60."
                )


def keep_node_scratch() -> None:
    """Make `SLURM_TMPDIR` the `TMPDIR`, which the plugin does not hide from `srun`."""
    if scratch := os.environ.get("SLURM_TMPDIR"):
        os.environ["TMPDIR"] = scratch


def report_errors(group: Any, logger: Any) -> None:
    """Make a group fail as a single job does, and with its cause."""
    if not hasattr(group, "rule"):
        # The plugin's handler of exceptions names the rule. If it fails itself, the run hangs.
        group.rule = SimpleNamespace(name=group.name)
        group.log_error = partial(_log_error, logger, group.log_error)


def ask_once(group: Any, workflow: Any) -> None:
    """Let a group ask for an account, a node or a GPU as each step does, and not for their sum."""
    for name, total in group.resources.items():
        if isinstance(total, int) and not _ADDED.fullmatch(name):
            asked = [step.resources[name] for step in group if name in step.resources.keys()]  # noqa: SIM118 (it iterates over values)
            group._resources[name] = max(asked)
            if name != "gpu" and name not in workflow.global_resources:
                # Passed on as the job's limit, it would let only one step run at a time.
                workflow.resource_scopes[name] = "excluded"


def _log_error(logger: Any, log: Callable[..., None], msg: str = "", **details: Any) -> None:
    """Snakemake leaves out what the cluster said of a group."""
    logger.error(f"Error in group of steps: {msg}")
    log(msg, **details)
