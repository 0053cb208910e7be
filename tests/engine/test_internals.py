"""What sensedrift takes from Snakemake beyond its documentation is still there."""

import ast
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

from sensedrift.engine import internals
from sensedrift.layout import PACKAGE

USED = {
    "workflow.Workflow": """modifier is_main_process output_settings deployment_settings dag
        resource_settings dag_settings remote_execution_settings group_settings config_settings
        overwrite_configfiles workdir_init local_exec scheduler persistence global_resources
        resource_scopes rules _localrules""",
    "modules.WorkflowModifier": "modify_path is_main_snakefile",
    "settings.types.OutputSettings": "dryrun",
    "settings.types.DeploymentSettings": "deployment_method",
    "settings.types.ResourceSettings": """cores max_threads overwrite_threads overwrite_resources
        default_resources""",
    "settings.types.DAGSettings": "forceall forcerun forcetargets targets",
    "settings.types.RemoteExecutionSettings": "immediate_submit",
    "settings.types.GroupSettings": "overwrite_groups group_components",
    "settings.types.ConfigSettings": "config",
    "resources.Resource": "raw value",
    "dag.DAG": "jobs needrun_jobs job_dependencies _checked_needrun_jobs",
    "jobs.Job": "jobid rule wildcards params input output resources threads",
    "jobs.GroupJob": "resources _resources name log_error",
    "rules.Rule": "name norun output",
    "io._IOFile": "regex",
    "persistence.file.FilePersistence": "_lockfile _delete_locks restore_output",
}


@pytest.mark.parametrize("owner", USED)
def test_snakemake_still_has_the_attributes(owner):
    import_module("snakemake.api")  # Its modules import each other, and load only in this order.
    module, _, name = owner.rpartition(".")
    kind = getattr(import_module(f"snakemake.{module}"), name)
    source = inspect.getsource(kind)
    gone = [
        attribute
        for attribute in USED[owner].split()
        if not (hasattr(kind, attribute) or re.search(rf"(self\.|    ){attribute}\b *[:=]", source))
    ]
    assert not gone, f"snakemake.{owner} no longer has {', '.join(gone)}"


def test_none_is_left_out_above():
    nodes = ast.walk(ast.parse(Path(internals.__file__).read_text()))
    named = {
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") != "self"
    }
    usual = (
        dict,
        str,
        Path,
        property,
        re,
        re.Pattern,
        internals.Job,
        import_module("logging").Logger,
    )
    known = {name for kind in usual for name in dir(kind)} | set(" ".join(USED.values()).split())
    assert named - known - set(internals.Job.__annotations__) == set()


def test_no_other_module_is_handed_snakemakes_workflow():
    files = (file for file in PACKAGE.rglob("*.py") if re.search(r"workflow\.\w", file.read_text()))
    assert [file.name for file in files] == ["internals.py"]
