"""What sensedrift asks of Slurm itself. Snakemake's plugin does the submitting."""

import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

from platformdirs import site_config_path, user_config_path

from sensedrift.errors import InputError
from sensedrift.layout import PIPELINE

PROFILE = PIPELINE / "workflow" / "profiles" / "slurm"


def with_profile(flags: list[str]) -> list[str]:
    """Snakemake's flags, with our own profile for `--profile slurm` unless the user has one."""
    split = [w for o in flags for w in (o.split("=", 1) if o.startswith("--profile=") else [o])]
    if ("--profile", "slurm") not in pairwise(split) or _has_own_profile():
        return flags
    if not shutil.which("sbatch"):
        raise InputError("--profile slurm: there is no sbatch here. Run it on a login node.")
    split[list(pairwise(split)).index(("--profile", "slurm")) + 1] = str(PROFILE)
    # Where Slurm keeps no accounts, the plugin would wait forever for sacct to list its jobs.
    accounts = shutil.which("sacct") and _ask("sacct", "--starttime=now").returncode == 0
    return split if accounts else ["--slurm-status-command=squeue", *split]


def _has_own_profile() -> bool:
    """Where Snakemake looks for it."""
    folders = Path(), user_config_path("snakemake"), site_config_path("snakemake")
    places = [folder / "slurm" for folder in folders]
    names = ("config*.yaml", "profile*.yaml")
    return any(place.is_file() or any(any(place.glob(n)) for n in names) for place in places)


def live_jobs(directory: Path) -> list[str]:
    """The ids of the queued and running jobs that Snakemake submitted from this folder."""
    if not shutil.which("squeue"):  # The folder has been copied to another machine.
        return []
    answer = _ask("squeue", "--noheader", "--format=%i %k %Z")
    if answer.returncode:
        raise InputError(f"cannot ask Slurm for this folder's jobs: {answer.stderr.strip()}")
    jobs = (line.split(" ", 2) for line in answer.stdout.splitlines())
    here = str(directory.resolve())
    return [job[0] for job in jobs if job[2:] == [here] and job[1].startswith("rule_")]


def _ask(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace")
