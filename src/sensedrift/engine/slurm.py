"""What sensedrift asks of Slurm itself. Snakemake's plugin does the submitting."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from platformdirs import site_config_path, user_config_path

from sensedrift.engine.internals import Job, forbidden_slurm_options
from sensedrift.errors import InputError
from sensedrift.layout import PIPELINE

PROFILE = PIPELINE / "workflow" / "profiles" / "slurm"


def with_profile(flags: list[str]) -> list[str]:
    """Snakemake's flags, with our own profile for `--profile slurm` unless the user has one."""
    split = [w for f in flags for w in (f.split("=", 1) if f.startswith("--profile=") else [f])]
    if ("--profile", "slurm") not in pairwise(split) or _has_own_profile():
        return flags
    if not shutil.which("sbatch"):
        raise InputError("--profile slurm: there is no sbatch here. Run it on a login node.")
    split[list(pairwise(split)).index(("--profile", "slurm")) + 1] = str(PROFILE)
    # Where Slurm keeps no accounts, the plugin would wait forever for sacct to list its jobs.
    asking = ["sacct", "--starttime=now"]
    accounts = shutil.which("sacct") and not subprocess.run(asking, capture_output=True).returncode
    return split if accounts else ["--slurm-status-command=squeue", *split]


def _has_own_profile() -> bool:
    """Whether the user has a profile named slurm where Snakemake looks for it."""
    folders = Path(), user_config_path("snakemake"), site_config_path("snakemake")
    places = [folder / "slurm" for folder in folders]
    names = ("config*.yaml", "profile*.yaml")
    return any(place.is_file() or any(any(place.glob(n)) for n in names) for place in places)


def refuse_managed_options(jobs: Iterable[Job]) -> None:
    """Refuse now a `slurm_extra` that the plugin would refuse only when its job's turn comes."""
    for job in (job for job in jobs if job.settings and job.is_needed and job.is_submitted):
        for pattern in forbidden_slurm_options():
            if option := re.search(pattern, str(job.resources.get("slurm_extra", ""))):
                raise InputError(
                    f"slurm_extra of the rule {job.rule} has {option[0].strip(' =')}, which "
                    "Snakemake's Slurm plugin forbids there. Give it as a resource of its own, "
                    "such as gres=gpu:1, slurm_account=NAME, slurm_partition=NAME or runtime=60."
                )


def keep_node_scratch() -> None:
    """Make `SLURM_TMPDIR` the `TMPDIR`, which the plugin does not hide from `srun`."""
    if scratch := os.environ.get("SLURM_TMPDIR"):
        os.environ["TMPDIR"] = scratch
