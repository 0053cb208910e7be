"""The seam between rules, scripts and the cache."""

import inspect
import os
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from projects import write_files

from sensedrift.engine.internals import Job
from sensedrift.errors import InputError
from sensedrift.layout import PIPELINE
from sensedrift.store import cache, code
from sensedrift.store.files import read_table
from sensedrift.store.folders import File, Header, Name
from sensedrift.store.keys import key_of
from sensedrift.store.settings import Settings, UserFile
from sensedrift.study import stages
from sensedrift.study.stages import Task

RULES = "".join(file.read_text() for file in PIPELINE.glob("workflow/rules/*.smk"))
STAGES = sorted(file.stem for file in PIPELINE.glob("scripts/*.py"))


@pytest.mark.parametrize("stage", STAGES)
def test_a_rules_inputs_and_wildcards_are_its_scripts_parameters(stage):
    (rule,) = (text for text in re.split(r"\n *rule[ :]", RULES) if f'settings("{stage}"' in text)
    script, output = (
        stages.script(stage),
        re.search(r'"results/work/[^"]*"', rule.split("output:")[1]),
    )
    wildcards = re.findall(r"\{(\w+)", output[0].replace("{experiment}", "{name}"))
    assert list(inspect.signature(script.settings).parameters) == ["plan", *wildcards]
    named = rule.split("step(")[1].split(")")[0]
    if stage == "experiment":
        named = re.search("EXPERIMENT_INPUTS = .*", RULES)[0]
    assert list(inspect.signature(script.main).parameters) == [
        *("job", "given", "out"),
        *re.findall(r'"(\w+)"', named),
    ]


@pytest.mark.parametrize("value", [Path("a"), {1, 2}, np.zeros(2000), object()])
def test_what_does_not_tell_its_content_is_no_part_of_a_key(value):
    with pytest.raises(TypeError):
        key_of([{"a": value}])


def test_a_users_file_counts_by_its_content_and_the_order_of_periods_counts():
    here, there, other = (UserFile(path=p, checksum=c) for p, c in ("a1", "b1", "a2"))
    assert key_of(here) == key_of(there) != key_of(other)
    assert key_of({"a": 1, "b": 2}) != key_of({"b": 2, "a": 1})


def table_of(number):
    return pa.table({"n": [number]}), Header()


def test_a_cached_function_runs_once_for_its_arguments_and_can_hide_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, number, computed in ("a", 1, {"w"}), ("b", 1, set()), ("c", 2, {"w"}):
        job, place = (
            Job(Task("s", "", "", Settings()), print),
            Out(Path(folder))[Name("w", "target")],
        )
        job.cached(place, table_of, number)
        assert (File(place.path).column("n"), job.computed) == ([number], computed)
    with pytest.raises(TypeError, match="not in its key"):
        job.cached(place, lambda: table_of(number))


def test_a_link_never_writes_over_a_file(tmp_path):
    write_files(tmp_path, {"entry": "cached", "other": "other"})
    os.link(tmp_path / "entry", tmp_path / "out")
    with pytest.raises(FileExistsError):
        cache.link(tmp_path / "other", tmp_path / "out")
    assert (tmp_path / "entry").read_text() == "cached"


def test_a_parquet_file_that_is_not_ours_is_named(tmp_path):
    pq.write_table(pa.table({"a": [1]}), tmp_path / "a.parquet")
    with pytest.raises(InputError, match=r"a\.parquet is not a file that sensedrift wrote"):
        read_table(tmp_path / "a.parquet")


@pytest.mark.parametrize(("library", "stage"), [("tokenizers", "embed"), ("pandas", "uses")])
def test_a_new_release_of_a_library_is_new_code(monkeypatch, library, stage):
    before, real = code.code_digest([PIPELINE / f"scripts/{stage}.py"]), code.version_of
    monkeypatch.setattr(code, "version_of", lambda name: "0" if name == library else real(name))
    monkeypatch.setattr(code, "_parse", code._parse.__wrapped__)
    assert code.code_digest([PIPELINE / f"scripts/{stage}.py"]) != before


def test_no_private_interface_of_numba_or_torch_is_used():
    for file in PIPELINE.glob("src/**/*.py"):
        assert not re.search(r"numba\.\w|torch(\.\w+)*\._", file.read_text()), file
