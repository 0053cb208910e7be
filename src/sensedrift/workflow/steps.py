"""How a rule calls its script."""

from collections.abc import Callable
from typing import Any

from sensedrift.naming import digest
from sensedrift.storage import recall_json, write_json
from sensedrift.workflow.code import code_digest, format_module
from sensedrift.workflow.layout import PIPELINE, SETTINGS


def step(stage: str, *inputs: str) -> str:
    """The shell command that hands a rule's settings, output and named inputs to its script."""
    # Left for Snakemake to fill in, so that moving the installation is no change of code.
    command = f"{{sys.executable:q}} {{workflow.basedir:q}}/scripts/{stage}.py"
    options = "".join(f" --{name} {{input.{name}:q}}" for name in inputs)
    return f"{command} {{params[0]:q}} {{log:q}} --out {{output:q}}{options} > {{log:q}} 2>&1"


def settings(stage: str, describe: Callable[[Any], dict[str, Any]]) -> Callable[[Any], str]:
    """A rule's one param: the path of a file with the job's settings, named after its content.

    Snakemake compares the path, so it reruns a job exactly when the settings or the code change.
    `describe` maps wildcards to the settings, with a `title` for the user, the `format` whose
    reader the job runs, and the stages that it comes `after`, if their code is to count as its own.
    Its `options` stay out of the cache key; among them are the `checksums` of the files it reads.
    """

    def freeze(wildcards: Any) -> str:
        given = describe(wildcards)
        modules = [format_module(given["format"])] if "format" in given else []
        modules += [PIPELINE / "scripts" / f"{name}.py" for name in given.get("after", [])]
        content = {
            "stage": stage,
            "title": given.pop("title"),
            "code": code_digest([PIPELINE / "scripts" / f"{stage}.py", *modules]),
            "options": given.pop("options", {}),
            "settings": given,
        }
        path = SETTINGS / f"{stage}-{digest(content)}.json"
        if not recall_json(path):
            write_json(content, path)
        return str(path)

    return freeze
