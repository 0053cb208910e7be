"""Give our rules the locked environment, under `--sdm conda` and for `--containerize`."""

import json
import os
import shutil
import sys
from importlib.metadata import distribution, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import get_args

from sensedrift.engine import guest
from sensedrift.engine.flags import asks_about_conda, containerizes
from sensedrift.engine.internals import Internals
from sensedrift.errors import InputError
from sensedrift.layout import PACKAGE
from sensedrift.plugins import Group
from sensedrift.store import conda_lock, versions
from sensedrift.study.planning.inputs import Inputs
from sensedrift.study.planning.plan import Plan

GUEST = Path(guest.__file__).with_suffix(".sh")


def deploy(snakemake: Internals, plan: Plan, python: str) -> str | None:
    """Give the rules' environment file. `python` is the variable that names their interpreter."""
    if not (snakemake.uses_conda or asks_about_conda(sys.argv)):
        return None  # Snakemake's report would claim that a plain run's jobs had the environment.
    lock = conda_lock.chosen_lock()
    if "--lint" not in sys.argv:
        _check(lock, plan, main=snakemake.is_main_process)
    if snakemake.uses_conda:
        versions.adopt(lock)
        os.environ.update({python: str(GUEST), guest.LOAN: json.dumps(loan(lock))})
    return str(_in_build_context(lock.file) if containerizes(sys.argv) else lock.file)


def settle_precision(plan: Plan) -> None:
    """Choose `auto` again, for the lock's torch. Ours can speak only for the processor."""
    if plan.auto_precision:
        compute = plan.config.compute
        on_cpu = compute.device == "cpu" or conda_lock.chosen_lock().cpu_only
        precision = Inputs.precision("cpu", plan.warnings) if on_cpu else "float32"
        compute = compute.model_copy(update={"precision": precision})
        plan.config = plan.config.model_copy(update={"compute": compute})


def _check(lock: conda_lock.Lock, plan: Plan, *, main: bool) -> None:
    if plan.on_gpu and lock.cpu_only:
        raise InputError(
            f"compute.device is {plan.config.compute.device}, but {lock.file.name} has torch's CPU "
            f"build. Write a lock with `envs/lock.py --cuda`, and name it in {conda_lock.VARIABLE}."
        )
    if main and not shutil.which("conda"):  # A cluster's job is told where conda is.
        raise InputError("Snakemake needs conda for this, and there is none on the PATH.")


def loan(lock: conda_lock.Lock) -> guest.Loan:
    """List what a job borrows from here: only our code and the plugins', which no lock can name."""
    groups = (entry_points(group=f"sensedrift.{group}") for group in get_args(Group))
    points = [point for group in groups for point in group]
    modules = {"sensedrift": [str(PACKAGE.parent)]}
    for name in {point.module.partition(".")[0] for point in points}:
        if spec := find_spec(name):
            places = spec.submodule_search_locations or [str(spec.origin)]
            modules[name] = [str(Path(place).parent) for place in places]
    owners = [distribution("sensedrift"), *(point.dist for point in points if point.dist)]
    metadata = {dist.name: str(dist.locate_file("")) for dist in owners}
    for name in versions.versions():
        if name.startswith("snakemake"):  # for run.json
            metadata[name] = str(distribution(name).locate_file(""))
    return {"modules": modules, "metadata": metadata, "lock": lock.digest, "pins": lock.pins}


def _in_build_context(file: Path) -> Path:
    """Copy the lock to envs/, since a Dockerfile copies only from below its folder."""
    copy = Path.cwd() / "envs" / file.name
    if not copy.exists():
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(file, copy)
    elif copy.read_bytes() != file.read_bytes():
        raise InputError(f"{copy} is not this installation's lock. Move it, or delete it.")
    return copy
