"""Why a run failed, in one line."""

import re
import shutil
from pathlib import Path

from sensedrift.engine.journal import Event
from sensedrift.errors import DISK_FULL
from sensedrift.layout import SNAKEMAKE_LOG

_FAILURE = re.compile(r"(?ms)^Error in (rule|group) .*?(?=^Error in |\Z)")
_LOG = re.compile(r"(?m)^\s*log: (?!\S*\.snakemake/)(\S+?\.log)")
_REFUSED = re.compile(r"sbatch failed\. The error message was '(.*?)'\.$", re.DOTALL | re.MULTILINE)
_UNSENT = re.compile(r"(?s)Job submission failed with exception: (.*?)For further error details")
_OUR_ERROR = re.compile(r"(?m)^Error: (.*)\n\Z")  # The Snakefile ends the process with it.
_SLURM_STATE = re.compile(r"SLURM status is: '(\w+)'")
_NO_ROOM = re.compile("No space left on device|Disk quota exceeded")
_GO_ON = "Finished work is kept; the same command goes on from there."


def cause(events: list[Event], chatter: str, directory: Path) -> str:
    """Explain a failure from the journal and Snakemake's log, ignoring jobs a retry finished."""
    last = {event["log"]: event for event in sorted(events, key=lambda event: event["time"])}
    reports = {log: event["text"] for log, event in last.items() if event["event"] == "failed"}
    blocks = (match[0] for match in _FAILURE.finditer(chatter))
    failures = {log: block for block in blocks for log in _LOG.findall(block)}
    failed = [log for log in [*reports, *failures] if last.get(log, {}).get("event") != "done"]
    # Of a batch, name a step that began.
    failed.sort(key=lambda log: (log not in reports, log not in last))
    log = directory / (failed[0] if failed else SNAKEMAKE_LOG)
    if _NO_ROOM.search(f"{reports} {chatter}") or shutil.disk_usage(directory).free < 2**16:
        why = f"{DISK_FULL} {_GO_ON}"
    elif not failed and (refusal := _OUR_ERROR.search(chatter)):
        return refusal[1]
    elif not failed:
        why = f"Snakemake stopped: {_complaint(chatter):.300}. {_GO_ON}"
    elif failed[0] in reports:
        why = reports[failed[0]]
    else:
        event = last.get(failed[0])
        job = f'"{event["title"]}"' if event else f"a job for {log.parent.name}"
        why = f"{job} {_silent_end(failures[failed[0]], log)}. {_GO_ON}"
    logs = [path for path in (log, directory / SNAKEMAKE_LOG) if path.exists()]
    if failed and failed[0] not in last:  # It never began, so its own log may be empty.
        logs = [path for path in logs if path.stat().st_size]
    return f"{why} The log is {logs[0]}" if logs else why


def _silent_end(chatter: str, log: Path) -> str:
    """Tell what became of a job that could not report it."""
    if refused := _REFUSED.search(chatter):
        return f"was refused by Slurm: {' '.join(refused[1].split())}"
    if unsent := _UNSENT.search(chatter):
        return f"could not be submitted: {' '.join(unsent[1].split()).rstrip('.'):.400}"
    if (state := _SLURM_STATE.search(chatter)) and state[1] != "FAILED":
        return f"ended in Slurm with {state[1]}"
    text = log.read_text(errors="replace").strip() if log.exists() else ""
    if "Traceback" in text:
        return f"failed with {text.splitlines()[-1]:.300}"
    return "was killed, perhaps for lack of memory"


def _complaint(chatter: str) -> str:
    lines = chatter.splitlines()
    for index, line in enumerate(lines):
        if "error" in line.lower() or "Exception" in line:
            return " ".join(map(str.strip, lines[index : index + 2])).rstrip(".")
    return "it was killed"
