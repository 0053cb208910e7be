"""In: the config, or the plan that `sensedrift run` froze from it. Out: PLAN and CONFIG."""

import os
import sys
from pathlib import Path

from sensedrift.config.schema import USES_PER_PERIOD
from sensedrift.errors import InputError
from sensedrift.naming import safe_name
from sensedrift.workflow import journal, shards
from sensedrift.workflow.code import templates_digest
from sensedrift.workflow.layout import CACHE
from sensedrift.workflow.plan import Plan
from sensedrift.workflow.steps import settings, step


def plan_from_config():
    """Our own loader reads the file again: Snakemake's takes the word "no" for false."""
    from sensedrift.config.loading import load_config
    from sensedrift.workflow.planning import make_plan

    files = workflow.overwrite_configfiles or [Path(workflow.basedir, "config.yaml")]
    try:
        if len(files) > 1:
            raise InputError("give one config file. They are not merged.")
        plan = make_plan(load_config(Path(files[0]), dict(workflow.config_settings.config)))
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        os._exit(1)  # Snakemake would follow any exception with a traceback.
    for warning in plan.warnings:
        logger.warning(f"Warning: {warning}")
    return plan.freeze()


PLAN_FILE = Path(config["plan"]) if "plan" in config else plan_from_config()
PLAN = Plan.load(PLAN_FILE)
CONFIG = PLAN.config
ALL_CORES = workflow.resource_settings.cores or 4

# Otherwise numba would write its compiled code into the installed package.
os.environ.setdefault("NUMBA_CACHE_DIR", str((CACHE / "numba").absolute()))

if workflow.is_main_process:
    shards.drop_incomplete()


wildcard_constraints:
    model=r"[\w-]+",
    encoder=r"[\w-]+",
    shard=r"(random|pseudo)?\d+|sample",
    job=r"\d+",


onstart:
    forced = workflow.dag_settings
    journal.begin(r.name for r in workflow.rules if forced.forceall or r.name in forced.forcerun)


onsuccess:
    shards.drop_unused(PLAN.model_names, [*PLAN.shards, *PLAN.random_shards, *PLAN.pseudoword_shards])
    shards.drop_outdated(PLAN.experiments)


onerror:
    for event in journal.Reader().news():
        if event["event"] in ("error", "crash"):
            logger.error(f"Error: {event['text']}")


def keys_of(wildcards, *keys):
    """A slice of one model's settings."""
    return {key: getattr(PLAN.model(wildcards.model), key) for key in keys}


def title(what, wildcards):
    """What the user sees of a job."""
    named = wildcards.keys()
    model = f" for {PLAN.model_names[wildcards.model]}" if "model" in named else ""
    if "shard" not in named:
        return what + model
    kind = wildcards.shard.rstrip("0123456789")
    words = {"": "targets", "random": "random words", "pseudo": "pseudowords"}.get(kind, "text sample")
    number = wildcards.shard[len(kind) :] if CONFIG.compute.shards > 1 else ""
    return f"{what}{model}, {words} {number}".strip()
