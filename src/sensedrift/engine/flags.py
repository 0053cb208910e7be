"""What Snakemake's flags ask for."""

import re
from itertools import takewhile

_LOOKING = {
    *("--containerize", "--d3dag", "--dag", "--detailed-summary", "--filegraph", "--lint"),
    *("--report", "--rulegraph", "--summary", "-D", "-S", "-l"),
}
_DEPLOYING = {"--sdm", "--deployment", "--deployment-method", "--software-deployment-method"}
_ABOUT_CONDA = {"--conda-cleanup-envs", "--conda-create-envs-only", "--list-conda-envs", "--lint"}


def _names(flags: list[str]) -> set[str]:
    return {flag.partition("=")[0] for flag in flags}


def is_dry_run(flags: list[str]) -> bool:
    return any(re.fullmatch("--dry-?run|-[pqkFf]*n[pqkFf]*", flag) for flag in flags)


def only_looks(flags: list[str]) -> bool:
    """Whether no job will run, so that nothing is to be changed."""
    names = _names(flags)
    listing = any(name.startswith("--list") for name in names)
    return is_dry_run(flags) or listing or not _LOOKING.isdisjoint(names)


def only_prints(flags: list[str]) -> bool:
    """Whether Snakemake only looks, and writes no file for the user either."""
    return only_looks(flags) and _names(flags).isdisjoint({"--containerize", "--report"})


def uses_conda(flags: list[str]) -> bool:
    """Whether jobs run in conda's environment. A profile can ask for that too, unseen here."""
    words = [word for flag in flags for word in flag.split("=", 1)]
    rests = (words[index + 1 :] for index, word in enumerate(words) if word in _DEPLOYING)
    methods = (method for rest in rests for method in takewhile(lambda w: w[:1] != "-", rest))
    return "--use-conda" in words or "conda" in methods


def containerizes(flags: list[str]) -> bool:
    return "--containerize" in _names(flags)


def asks_about_conda(flags: list[str]) -> bool:
    """Whether Snakemake needs the rules' environment, though no job will run in it."""
    return containerizes(flags) or not _ABOUT_CONDA.isdisjoint(flags)


def wants_chatter(flags: list[str]) -> bool:
    return not {"--verbose", "--lint", "--printshellcmds", "-p", "-np"}.isdisjoint(flags)


def bundles(flags: list[str]) -> bool:
    """Tell whether Snakemake is to pack the results into a report of its own."""
    return "--report" in _names(flags)


def is_forced(patterns: list[str], outputs: list[str]) -> bool:
    return any(re.fullmatch(pattern, output) for pattern in patterns for output in outputs)
