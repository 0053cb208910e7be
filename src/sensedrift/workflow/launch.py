"""Run Snakemake on a plan, and tell the user how it goes."""

import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from sensedrift.errors import InputError
from sensedrift.workflow import journal
from sensedrift.workflow.layout import LOGS, PIPELINE

_WANTS_CHATTER = {"--verbose", "--lint", "--printshellcmds", "-p"}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def launch(plan: Path, directory: Path, cores: str, options: list[str]) -> set[str]:
    """The stages that ran. A failure raises `InputError` with its cause."""
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *options,
        "--snakefile",
        str(PIPELINE / "Snakefile"),
    ]
    command += ["--directory", str(directory), "--cores", cores, "--rerun-incomplete"]
    command += ["--config", f"plan={plan}"]
    log = directory / LOGS / "snakemake.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    reader, events, started = journal.Reader(directory), [], time.monotonic()
    list(reader.news())  # Those of the last run.

    with log.open("ab") as file:
        log_start = file.tell()
        process = subprocess.Popen(command, stderr=None if _WANTS_CHATTER & set(options) else file)
        stopped = []

        def stop(number: int, _: object) -> None:
            """Snakemake is left to end its jobs. Ctrl-C has reached it already."""
            stopped.append(number)
            if number == signal.SIGTERM:
                process.send_signal(signal.SIGINT)

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
            for event in reader.news():
                events.append(event)
                if event["event"] in ("progress", "done"):
                    minutes, seconds = divmod(int(time.monotonic() - started), 60)
                    say(f"[{minutes:2}:{seconds:02}] {event['title']}: {_state(event)}")
    if stopped:
        raise InputError("interrupted. Finished work is kept; the same command goes on from there.")
    if process.returncode:
        chatter = log.read_bytes()[log_start:].decode(errors="replace")
        raise InputError(_cause(events, chatter, log))
    return {event["stage"] for event in events}


def _state(event: journal.Event) -> str:
    if event["event"] == "progress":
        return str(event["text"])
    count = len(event["targets"])
    return f"done, {count} target{'s' * (count != 1)} computed" if count else "done"


def _cause(events: list[journal.Event], chatter: str, log: Path) -> str:
    for event in events:
        if event["event"] == "error":
            return str(event["text"])
        if event["event"] == "crash":
            logs = log.parent / event["stage"]
            return f'"{event["title"]}" failed with {event["text"]}. Its log is in {logs}.'
    if "cannot be locked" in chatter:
        return "another run is using this folder. If none is, run again with --unlock first."
    lines = chatter.splitlines()
    first = next(
        (i for i, line in enumerate(lines) if "error" in line.lower() or "Exception" in line), None
    )
    cause = (
        " ".join(map(str.strip, lines[first : first + 2]))
        if first is not None
        else "it was interrupted"
    )
    return f"Snakemake stopped: {cause:.300}. Finished work is kept. See {log}."
