"""The workflow on a real Slurm with one node and no network, and what its jobs ask for."""

import os
import re
import shutil
import subprocess
from graphlib import TopologicalSorter
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import BERT, TESTS, small_project, wait_for, write_files

from sensedrift.engine import costs, journal, slurm
from sensedrift.engine.batches import FULL_SECONDS, Step, batches
from sensedrift.engine.sizes import Sizes
from sensedrift.layout import PIPELINE

ON_SLURM = ("--profile", "slurm", "--cores", "2", "--slurm-init-seconds-before-status-checks", "1")


@pytest.fixture
def cluster(tiny_bert):
    """The start of a command that runs on its login node.

    It has no database of accounts, so a stand-in for `sacctmgr` lists two.
    """
    if not all(map(shutil.which, ["slurmctld", "slurmd", "sbatch", "munged", "ip"])):
        pytest.skip("Slurm is not installed; .ci/run installs it on Debian")
    if subprocess.run(["unshare", "--net", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("a Slurm of its own needs root")
    script = TESTS / "one_node_slurm.sh"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        TemporaryDirectory() as state,
        subprocess.Popen(["unshare", "--net", "--mount", script, state], **pipes) as node,
    ):
        assert node.stdout.readline() == b"ready\n"
        write_files(Path(state), {"bin/sacctmgr": "#!/bin/sh\necho 4711; echo lab"})
        Path(state, "bin/sacctmgr").chmod(0o755)
        enter = ["nsenter", f"--target={node.pid}", "--net", "--mount", "--wd=."]
        yield [*enter, "env", f"PATH={state}/bin:{os.environ['PATH']}"]


def test_a_gpu_batch_asks_once_for_each_thing_and_a_failed_submission_ends_the_run(
    cluster, tmp_path
):
    compute = {"device": "cuda", "shards": 3}
    project = small_project(tmp_path, models={"bert": BERT}, compute=compute).run("--until", "uses")
    refusal = project.call("-n", "--set-resources", "embed:slurm_extra='--gres=gpu:1'").stderr
    assert refusal.startswith("Error: slurm_extra of the rule embed has --gres, which")
    assert "gres=gpu:1" in refusal

    project.warm, project.prefix = False, ["timeout", "--signal=KILL", "300", *cluster]
    mistyped = project.call(*ON_SLURM, "--default-resources", "slurm_account=lba")
    assert mistyped.returncode == 1
    assert "could not be submitted: The given account lba appears to be invalid" in mistyped.stderr

    subprocess.run([*cluster, "scontrol", "update", "PartitionName=main", "State=DOWN"], check=True)
    plain = ["snakemake", "-s", PIPELINE / "Snakefile", "--configfile", "config.yaml"]
    plain += ["--profile", slurm.PROFILE, "--slurm-status-command=squeue", "--default-resources"]
    project.prefix = cluster
    with project.start("slurm_account=4711", "mem_mb_per_cpu=900", "nodes=1", program=plain) as run:
        show = [*cluster, "scontrol", "--oneliner", "show", "job"]
        try:
            wait_for(lambda: run.poll() is not None or b"_embed" in subprocess.check_output(show))
        finally:
            run.kill()
    (line,) = re.findall(".*_embed.*", subprocess.check_output(show, text=True))
    job = dict(re.findall(r"(\w+)=(\S+)", line))
    assert "batch" in job["Comment"]
    asked = [job[key] for key in ("Account", "MinMemoryCPU", "NumNodes", "NumCPUs", "TresPerJob")]
    assert asked == ["4711", "900M", "1-1", "8", "gres:gpu:1"]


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

    refused = project.call(*ON_SLURM, "--default-resources", "constraint=none", "--retries", "0")
    assert "was refused by Slurm: sbatch: error:" in refused.stderr

    dead = project.start(*ON_SLURM)
    (job,) = wait_for(queued)
    dead.kill()
    assert f"end them with: scancel {job}\n" in project.call(*ON_SLURM).stderr
    ask("scancel", job)

    (scratch := tmp_path / "scratch").mkdir()
    project.prefix = [*cluster, f"SLURM_TMPDIR={scratch}"]
    asked = ["--default-resources", "slurm_account=4711", "nodes=1"]
    run = project.start(*ON_SLURM, "--slurm-keep-successful-logs", *asked)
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
    logs = [log.read_text() for log in project.folder.glob(".snakemake/slurm_logs/**/*.log")]
    assert [f"tmpdir={scratch}," in log for log in logs] == [True] * 3

    rows = ask("squeue", "--noheader", "--states=all", "--sort=i", "--format=%k %c %m %l")
    _, first, retry, embed, rest = [row.split() for row in rows]
    assert all(stage in first[0] for stage in ("ingest", "uses"))
    assert retry[0] == first[0]
    for column, unit in (2, "M"), (3, ":00"):
        assert int(retry[column].removesuffix(unit)) == 2 * int(first[column].removesuffix(unit))
    assert ("embed" in embed[0], embed[1], "assess" in rest[0]) == (True, "2", True)
    starts = (e for e in journal.Reader(project.folder).news() if e["event"] == "start")
    threads = {e["stage"]: e["threads"] for e in starts}
    assert (threads["embed"], threads["cluster"]) == (2, 1)
    project.prefix = []  # Here, squeue reaches no cluster.
    assert project.call().returncode == 0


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


def test_a_larger_input_asks_for_more(small, tmp_path):
    plan = small.plan()
    larger = plan.model_copy(
        update={"sizes": dict.fromkeys(plan.sizes, 10**10), "most_uses": 10_000}
    )
    bert, svd, w2v = ({"model": folder} for folder in plan.model_names)
    jobs = {"svd": svd, "word2vec": w2v, "vocabulary": {}, "uses": {"shard": "0"}}
    jobs["cluster"] = bert | {"shard": "0"}
    jobs["embed"] = {"encoder": next(iter(plan.encoders)), "shard": "0"}
    for stage, job in jobs.items():
        little, much = (
            costs.estimate(stage, Sizes(own, tmp_path), job, {}, 2) for own in (plan, larger)
        )
        assert much.seconds > 5 * little.seconds
        assert much.mb >= little.mb


def test_what_a_run_has_made_is_counted_and_not_guessed(small):
    made = Sizes(small.plan(), small.folder).load(["0"])
    assert made == (5, len(small.table("senses")))


@given(st.data())
def test_batches_hold_each_step_once_and_never_wait_for_themselves(data):
    count = data.draw(st.integers(1, 25))
    step = st.builds(Step, st.sampled_from([None, "cpu", "gpu"]), st.sampled_from([1, 400]))
    steps = {n: data.draw(step) for n in range(count)}
    inputs = {n: data.draw(st.lists(st.integers(0, n - 1), max_size=3)) if n else [] for n in steps}
    found = batches(steps, inputs)
    assert sorted(n for batch in found for n in batch) == list(steps)
    for batch in found:
        (kind,) = {steps[n].kind for n in batch}
        assert kind or len(batch) == 1
        assert sum(steps[n].seconds for n in batch[:-1]) < FULL_SECONDS
    home = {n: number for number, batch in enumerate(found) for n in batch}
    awaited = {i: {home[m] for n in own for m in inputs[n]} - {i} for i, own in enumerate(found)}
    TopologicalSorter(awaited).prepare()


def test_a_batch_does_not_wait_for_a_long_step_that_only_others_need():
    steps = {name: Step("cpu", 1) for name in "abc"} | {"svd": Step(None, 0), "bert": Step(None, 0)}
    inputs = {"svd": [], "bert": [], "a": ["svd"], "b": ["bert"], "c": ["b"]}
    assert sorted(batches(steps, inputs)) == [["a"], ["b", "c"], ["bert"], ["svd"]]


def test_a_dry_run_ends_with_what_the_run_takes(small, tmp_path):
    output = small_project(tmp_path).run("--dry-run").output
    table = {row[0]: row[1:] for row in map(str.split, output.splitlines()) if len(row) == 7}
    ran = {stage: own["jobs"] for stage, own in small.record["stages"].items() if own["jobs"]}
    assert {stage: int(table[stage][0]) for stage in ran} == ran
    files = {path.stat().st_ino for path in small.folder.rglob("*")}
    assert 0.5 < int(table["all"][-1]) / len(files) < 2
    assert not list(small.folder.glob("results/logs/cluster/*"))


def test_a_transformers_estimate_goes_by_its_own_width(small, tmp_path):
    output = small_project(tmp_path).run("--dry-run").output
    expected = float(re.search(r"(?m)^  embed .* (\S+) +\S+$", output)[1])
    files = small.folder.glob("results/work/embedded/**/*.parquet")
    assert 0.5 < expected / (sum(file.stat().st_size for file in files) / 2**20) < 2


@pytest.mark.skipif(not shutil.which("sbatch"), reason="Slurm is not installed")
def test_many_shards_make_few_lines_and_few_jobs(tmp_path):
    project = small_project(tmp_path, random_words=40, compute={"shards": 20, "device": "cuda"})
    output = project.run("--dry-run").output
    assert "Compute     Drawing random words (20 steps): not run before" in output
    assert len(output.splitlines()) < 80
    jobs, gpus, local = map(int, re.search(r"Slurm: (\d+), (\d+) .*: (\d+)", output).groups())
    assert (jobs < 8, gpus, local) == (True, 1, 1)
    output = project.run("--dry-run", "--set-resources", "embed:runtime=600").output
    assert int(re.search(r"(\d+) with a GPU", output)[1]) > 20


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
