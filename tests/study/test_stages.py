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

from sensedrift.errors import InputError
from sensedrift.layout import PACKAGE, PIPELINE
from sensedrift.store import cache, code
from sensedrift.store.files import read_table
from sensedrift.store.folders import File, Header, Name, Role, placed
from sensedrift.store.keys import key_of
from sensedrift.store.settings import ByWord, Settings, UserFile
from sensedrift.store.store import Store
from sensedrift.study import stages
from sensedrift.study.looping import word_by_word
from sensedrift.study.word import Word

RULES = "".join(file.read_text() for file in PIPELINE.glob("workflow/rules/*.smk"))
CHAIN = "".join(
    f.read_text()
    for f in [
        PACKAGE / "study/word.py",
        PACKAGE / "study/figures.py",
        *PACKAGE.glob("study/steps/*.py"),
    ]
)
STAGES = sorted(file.stem for file in PIPELINE.glob("scripts/*.py"))


@pytest.mark.parametrize("stage", STAGES)
def test_a_rules_inputs_and_wildcards_are_its_scripts_parameters(stage):
    (rule,) = (text for text in re.split(r"\n *rule[ :]", RULES) if f'settings("{stage}"' in text)
    script, output = (
        stages.script(stage),
        re.search(r'work\(.?"[^"]*"', rule.split("output:")[1]),
    )
    wildcards = re.findall(r"\{(\w+)", output[0].replace("{experiment}", "{name}"))
    assert list(inspect.signature(script.settings).parameters)[1:] == wildcards
    named = rule.split("step(")[1].split(")")[0]
    if stage == "experiment":
        named = re.search("EXPERIMENT_INPUTS = .*", RULES)[0]
    inputs, parameters = (
        re.findall(r'"(\w+)"', named),
        set(inspect.signature(script.main).parameters),
    )
    assert parameters - {"store", "given", "out", "words"} <= set(inputs)
    parts = [name for name in inputs if name not in parameters]
    assert ("words" in parameters) == bool(parts)
    assert all(f'"{part}"' in CHAIN for part in parts)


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


def test_a_cached_function_runs_once_for_its_arguments_and_can_hide_none(tmp_path):
    name = Name("w", Role.TARGET)
    for number, computed in (1, {"w"}), (1, set()), (2, {"w"}):
        file = (store := Store(tmp_path)).cached(File, name, table_of, number)
        assert (file.column("n"), store.computed) == ([number], computed)
    with pytest.raises(TypeError, match="not in its key"):
        store.cached(File, name, lambda: table_of(number))


class Numbers(Settings):
    numbers: ByWord[int]
    factor: int


@word_by_word
def multiply(store, word, given):
    store.tell(word.name.target)
    (number,) = given.numbers.values()
    return placed([store.cached(File, word.name, table_of, number * given.factor)])


def test_a_step_passes_over_the_words_whose_settings_are_as_they_were(tmp_path):
    store, words = (
        Store(tmp_path, tell=(seen := []).append),
        [Word(Name(w, Role.TARGET)) for w in "ab"],
    )
    for b, factor, looked_at in (2, 1, "ab"), (3, 1, "b"), (3, 1, ""), (3, 2, "ab"):
        seen.clear()
        files = multiply(store, words, Numbers(numbers={"a": 1, "b": b}, factor=factor))
        assert [file.column("n") for file in files.values()] == [[factor], [b * factor]]
        assert seen == list(looked_at)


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


@pytest.mark.parametrize(
    ("step", "reader"),
    [
        ("score", "senses/stored.py"),
        ("embed", "uses/tables.py"),
        ("vectors", "senses/corrections/stored.py"),
    ],
)
def test_a_steps_code_includes_the_readers_that_it_gets_through_its_word(step, reader):
    assert PACKAGE / reader in code._parse(PACKAGE / f"study/steps/{step}.py")[2]
