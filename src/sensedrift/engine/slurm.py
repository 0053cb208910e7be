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
    asking = ["sacct", "--starttime=now"]
    accounts = shutil.which("sacct") and not subprocess.run(asking, capture_output=True).returncode
    return split if accounts else ["--slurm-status-command=squeue", *split]


def _has_own_profile() -> bool:
    """Where Snakemake looks for it."""
    folders = Path(), user_config_path("snakemake"), site_config_path("snakemake")
    places = [folder / "slurm" for folder in folders]
    names = ("config*.yaml", "profile*.yaml")
    return any(place.is_file() or any(any(place.glob(n)) for n in names) for place in places)
