"""The workflow on a real Slurm with one node and no network, and what its jobs ask for."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from projects import BERT, small_project, wait_for, write_files

from sensedrift.running import costs, journal

ON_SLURM = ("--profile", "slurm", "--cores", "2", "--slurm-init-seconds-before-status-checks", "3")


@pytest.fixture
def cluster(tiny_bert):
    """The start of a command that runs on its login node."""
    if not all(map(shutil.which, ["slurmctld", "slurmd", "sbatch", "munged", "ip"])):
        pytest.skip("Slurm is not installed; .ci/run installs it on Debian")
    if subprocess.run(["unshare", "--net", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("a Slurm of its own needs root")
    script = Path(__file__).with_name("one_node_slurm.sh")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        TemporaryDirectory() as state,
        subprocess.Popen(["unshare", "--net", "--mount", script, state], **pipes) as slurm,
    ):
        assert slurm.stdout.readline() == b"ready\n"
        yield ["nsenter", f"--target={slurm.pid}", "--net", "--mount", "--wd=."]


def test_slurm_gives_the_local_numbers_through_a_death_an_edit_and_a_retry(
    small, cluster, tmp_path
):
    def ask(*command):
        return subprocess.check_output([*cluster, *command], text=True).splitlines()

    def queued():
        return ask("squeue", "--noheader", "--format=%i")

    models = {"bert": BERT}
    local = small.copy(tmp_path / "local", models=models).run()
    project = small_project(tmp_path / "my Körpus $HOME", models=models)
    project.warm, project.prefix = False, cluster
    ask("scontrol", "update", "PartitionName=main", "State=DOWN")  # Jobs wait in the queue.

    dead = project.start(*ON_SLURM)
    (job,) = wait_for(queued)
    dead.kill()
    assert f"end them with: scancel {job}\n" in project.call(*ON_SLURM).stderr
    ask("scancel", job)

    run = project.start(*ON_SLURM)
    try:
        ask("scancel", *wait_for(queued))
        project.set("clustering.max_senses", 2)
        project.save()
        ask("scontrol", "update", "PartitionName=main", "State=UP")
        output = run.communicate(timeout=900)[1]
    finally:
        run.kill()
    assert run.returncode == 0, output
    assert project.tables == local.tables

    rows = ask("squeue", "--noheader", "--states=all", "--sort=i", "--format=%k %c %m %l")
    jobs = [(re.sub("rule_|_wildcards.*", "", row.split()[0]), *row.split()[1:]) for row in rows]
    first, retry = jobs[1:3]
    assert (first[0], first[3], retry[0], retry[3]) == ("ingest", "11:00", "ingest", "22:00")
    assert int(retry[2].rstrip("M")) == 2 * int(first[2].rstrip("M"))
    given = {stage: int(cpus) for stage, cpus, *_ in jobs}
    assert given.keys().isdisjoint({"vectors", "decide", "tables", "evaluate", "report", "record"})
    starts = (e for e in journal.Reader(project.folder).news() if e["event"] == "start")
    assert {e["stage"]: e["threads"] for e in starts if e["stage"] in given} == given
    assert (given["embed"], given["cluster"]) == (2, 1)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_every_job_asks_for_memory_and_time_and_only_transformers_for_a_gpu(tmp_path, device):
    project = small_project(tmp_path, random_words=2, experiments="influences", pseudowords={})
    project.config["compute"] = {"device": device}
    output = project.run("--dry-run", "--printshellcmds").output
    jobs = dict(re.findall(r"rule (\w+):.*?resources: (.*?)\n", output, re.DOTALL))
    del jobs["all"]
    assert len(jobs) > 20
    assert all("mem_mb=" in asked and "runtime=" in asked for asked in jobs.values())
    assert [rule for rule, asked in jobs.items() if "gpu=1" in asked] == ["embed"] * (
        device != "cpu"
    )


def test_a_larger_input_asks_for_more(small):
    plan = small.plan()
    svd, w2v = ({"model": folder} for folder in list(plan.model_names)[1:])
    jobs = {"svd": svd, "word2vec": w2v, "embed": {"encoder": next(iter(plan.encoders))}}
    jobs |= {
        "uses": {"shard": "0"},
        "vocabulary": {},
        "cooccurrence": {},
        "cluster": {"shard": "0"},
        "score": {},
    }
    for stage, job in jobs.items():
        little, much = (costs.estimate(stage, plan, job, size, 2) for size in (1, 10_000))
        assert much.minutes > 100 * little.minutes
        assert much.mb >= little.mb


def test_the_profile_needs_slurm(small, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    assert "there is no sbatch here" in small_project(tmp_path).call("--profile=slurm").stderr


def test_the_users_own_profile_and_gres_take_the_place_of_ours(tmp_path, monkeypatch):
    profile = "set-resources:\n  embed:\n    gres: gpu:a100:1\n"
    write_files(tmp_path, {"home/snakemake/slurm/config.v8+.yaml": profile})
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home"))
    project = small_project(tmp_path / "p", compute={"device": "cuda"})
    for flags in (["--profile", "slurm"], ["--set-resources", "embed:gres=gpu:a100:1"]):
        output = project.run(*flags, "--dry-run", "--printshellcmds").output
        asked = re.search(r"rule embed:.*?resources: (.*?)\n", output, re.DOTALL)[1]
        assert ("gres=gpu:a100:1" in asked, "gpu=1" in asked) == (True, False)
