"""Run Snakemake on a plan, and tell the user how it goes."""

import os
import runpy
import shutil
import signal
import sys
import time
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from sensedrift.engine import client, failures, forking, journal, lifeline, slurm
from sensedrift.engine.flags import is_dry_run, only_looks, only_prints, wants_chatter
from sensedrift.engine.preview import PREVIEW
from sensedrift.errors import InputError
from sensedrift.layout import PIPELINE, SNAKEMAKE, SNAKEMAKE_LOG
from sensedrift.study.lock import is_read_only
from sensedrift.study.planning.plan import Plan
from sensedrift.terminal import answer, say

Outcome = tuple[int, list[journal.Event]]  # Snakemake's status, and what its jobs reported


def launch(plan: Plan, directory: Path, cores: str, flags: list[str]) -> set[str]:
    """Run Snakemake, and give the stages that ran. A failure raises `InputError` with its cause."""
    arguments = ["--scheduler=greedy", "--rerun-incomplete", *slurm.with_profile(flags)]
    arguments += ["--snakefile", str(PIPELINE / "Snakefile")]
    untouched = only_looks(flags) and not (directory / SNAKEMAKE).exists()
    with TemporaryDirectory() as name:
        plan.write((private := Path(name)) / "plan.json")
        aside = only_prints(flags) and is_read_only(directory)
        workdir = _mirrored(directory, private / "study") if aside else directory
        arguments += ["--directory", str(workdir)]
        arguments += ["--cores", cores, "--config", f"plan={private / 'plan.json'}"]
        log = private / "log" if only_looks(flags) else directory / SNAKEMAKE_LOG
        log.parent.mkdir(parents=True, exist_ok=True)
        log_start = log.stat().st_size if log.exists() else 0
        status, events = _snakemake(arguments, directory, log, private / "1")
        if any(event.get("mendable") for event in events):
            say("A working file was damaged, and is made again.")
            status, events = _snakemake(arguments, directory, log, private / "2")
        if untouched:
            shutil.rmtree(directory / SNAKEMAKE, ignore_errors=True)
        if status:
            chatter = log.read_bytes()[log_start:].decode(errors="replace")
            raise InputError(failures.cause(events, chatter, directory))
        if is_dry_run(flags):
            answer((private / PREVIEW).read_text(encoding="utf-8"))
    return {event["stage"] for event in events}


def _mirrored(directory: Path, mirror: Path) -> Path:
    """Mirror a read-only study in links, since Snakemake writes files even if it only looks."""
    (mirror / SNAKEMAKE).mkdir(parents=True)
    records = (SNAKEMAKE / name for name in ("metadata", "incomplete", "conda", "sensedrift-*"))
    for pattern in ("[!.]*", *map(str, records)):
        for path in directory.glob(pattern):
            (mirror / path.relative_to(directory)).symlink_to(path.absolute())
    return mirror


def _snakemake(arguments: list[str], directory: Path, log: Path, address: Path) -> Outcome:
    reader, server = journal.Reader(directory), forking.Server(address)
    list(reader.news())  # Those of the last run.
    their_end, our_end = os.pipe()
    import_module("pandas")  # Snakemake's process needs it, and so does every job.

    def run() -> None:
        os.dup2(their_end, 0)
        os.environ.update({lifeline.VARIABLE: lifeline.pipe_name(0), client.SERVER: server.address})
        if not wants_chatter(arguments):
            file = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
            for stream in (1, 2) if is_dry_run(arguments) else (2,):
                os.dup2(file, stream)
        if not forking.CAN_FORK:
            os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *arguments])
        sys.argv = ["snakemake", *arguments]
        runpy.run_module("snakemake", run_name="__main__")

    log.touch()
    try:
        child = forking.fork(run, [our_end, server.listener.fileno()])
        return _follow(child, server, reader, our_end, has_jobs=not only_looks(arguments))
    finally:
        os.close(their_end)
        os.close(our_end)
        server.close()


def _follow(
    child: int, server: forking.Server, reader: journal.Reader, our_end: int, *, has_jobs: bool
) -> Outcome:
    events, stopped, started, ended = [], [], time.monotonic(), 0

    def stop(number: int, _: object) -> None:
        """Pass the signal on for Snakemake to end its jobs. Ctrl-C has reached it already."""
        stopped.append(number)
        if number == signal.SIGTERM:
            os.kill(child, signal.SIGINT)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    if has_jobs:
        server.prepare()
    while not ended:
        server.serve(0.1, [our_end])
        ended, status = os.waitpid(child, os.WNOHANG)
        for event in reader.news():
            events.append(event)
            if event["event"] == "notice":
                say(event["text"])
            elif state := _state(event):
                minutes, seconds = divmod(int(time.monotonic() - started), 60)
                say(f"[{minutes:2}:{seconds:02}] {event['title']}: {state}")
    if stopped:
        raise InputError("interrupted. Finished work is kept; the same command goes on from there.")
    return status, events


def _state(event: journal.Event) -> str:
    match event:
        case {"event": "progress", "text": str(text)}:
            return text
        case {"event": "done", "targets": [_, *more]}:
            return f"done, {1 + len(more)} target{'s' * bool(more)} computed"
        case {"event": "done" | "failed" as state}:
            return str(state)
    return ""
