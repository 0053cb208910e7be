"""The commands around a run, and the run from Python."""

import re
import shutil
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import HOSTILE, documents, ready_made, sentences_of, write_files
from typer.testing import CliRunner

import sensedrift
from sensedrift.change.measures import apd
from sensedrift.cli import app
from sensedrift.cli.configs import PRESETS, comparison
from sensedrift.config.kinds.plugin import Plugin
from sensedrift.config.loading import load_config
from sensedrift.config.sources import Source
from sensedrift.models.vectors import checked_rows
from sensedrift.store.tsv import read_tsv, write_tsv


def command(*arguments, folder):
    return CliRunner().invoke(app, [*map(str, arguments), "--directory", str(folder)])


def test_help_imports_no_heavy_library():
    code = "import sys, sensedrift.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "typer" in loaded.split()
    assert not {"numpy", "pydantic", "pyarrow", "snakemake"} & set(loaded.split())


@pytest.mark.parametrize("preset", PRESETS)
def test_init_copies_a_preset_and_overwrites_nothing(tmp_path, preset):
    assert command("init", "--preset", preset, folder=tmp_path).exit_code == 0
    assert "already there" in command("init", folder=tmp_path).stderr
    assert (tmp_path / "config.yaml").read_bytes() == PRESETS[preset].read_bytes()


def test_the_starter_needs_only_its_texts(tmp_path):
    command("init", folder=write_files(tmp_path, {"texts/1850.txt": "A."}))
    assert load_config(tmp_path / "config.yaml").discovery


@pytest.mark.parametrize(
    ("given", "targets"),
    [([], "discover"), (["a, b;c", "gold mine"], ["a", "b", "c", "gold mine"]), (["no"], ["no"])],
)
def test_compare_takes_words_as_people_type_them(tmp_path, given, targets):
    write_files(tmp_path, {"a/1.csv": "text\nA long text.", "a/notes.txt": "", "b.tsv.gz": "x"})
    config = comparison(tmp_path / "a", tmp_path / "b.tsv.gz", given, None)
    assert (config["data"]["format"], config["targets"]) == ("table", targets)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "a.txt", "c.txt"], "c.txt does not exist"),
        (["compare", "a.txt", "b.csv"], "Give two of one kind"),
        (["compare", "rows.csv", "b.csv"], 'no text was found for the period "old"'),
        (["compare", "empty.csv", "b.csv"], 'empty.csv: no column is called "text"'),
        (["compare", "a.txt", "a.txt"], "overlap"),
        (["compare", "a.txt", "b.txt", "b.csv"], "just two paths"),
        (["compare", "a.txt", "b.txt", "--targets", "words.txt"], "words.txt does not exist"),
        (["compare", "a.txt", "b.txt", "--language", "German"], 'no lemmatiser for "german"'),
        (["compare", "--targets", "x", "y", "a.txt", "b.txt"], "two paths before --targets"),
        (["init", "--preset", "thesys"], 'Did you mean "thesis"'),
        (["show", "plant"], "there is no finished run"),
        (["export", "-o", "uses.doc"], "give a --format"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, monkeypatch, arguments, message):
    tables = {"b.csv": "text\nA.", "rows.csv": "text\n", "empty.csv": ""}
    monkeypatch.chdir(write_files(tmp_path, {"a.txt": "A.", "b.txt": "A.", **tables}))
    result = command(*arguments, folder=tmp_path)
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]


@pytest.mark.parametrize("name", ["run", "check"])
def test_the_demo_never_replaces_a_users_results(small, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(small.folder / "results", "results")
    assert "Name a config, such as results/run.json" in command(name, folder=".").stderr
    write_files(tmp_path, {"results/compare.yaml": ""})
    assert "Name a config, such as results/compare.yaml" in command(name, folder=".").stderr


def test_compared_tables_keep_their_years(tmp_path):
    write_files(tmp_path, {"a.csv": "year,text\n1999,One.\nlater,Two.", "b.csv": "text\nThree."})
    source = Source(**comparison(tmp_path / "a.csv", tmp_path / "b.csv", [], None)["data"])
    dates = [sentence.origin.date for sentence in sentences_of(source)]
    assert dates == [(1999, 1999, "old"), (None, None, "old"), (None, None, "new")]


def test_check_counts_what_is_there_and_leaves_the_results_alone(small, tmp_path):
    project = small.copy(tmp_path / "p", targets=["plant", "zebra"], uses_per_period=50)
    lines = project.call(program=["sensedrift", "check"]).stdout.splitlines()
    plurals = sum(row["text"].count("plants") for row in documents())
    words = [line.replace(",", "").split() for line in lines]
    assert ["late", "1950–2020", "12", "1200"] in words
    assert f"plant 24 24 48 plants {plurals} plant {48 - plurals}".split() in words
    assert lines[-3].endswith("two periods: zebra")
    assert project.tables == small.tables
    assert len(sensedrift.load(project.folder).uses("plant")) == 40


def test_check_lists_the_spellings_that_a_target_misses(tmp_path):
    config = "language: de\ndata: {format: text, path: t}\n"
    config += "targets: [Not, {name: Tal, forms: [Tal, Tahl]}]"
    texts = {
        "t/1850.txt": "Die Nott, die Nott, die Nodt, die Note. Ein Tahl.",
        "t/1950.txt": "Not.",
    }
    write_files(tmp_path, {"config.yaml": config, **texts})
    assert "its forms:\n  Not: Nott 2, Nodt 1\n\n" in command("check", folder=tmp_path).stdout


def test_a_run_ends_with_the_top_words_and_the_report(small):
    assert "Done. The report is results/report/index.html" in small.output
    assert "1 of 4 words changed" in small.output
    assert "rule " not in small.output
    assert "may be the authors" not in small.output


def test_a_runs_uses_and_vectors_give_its_scores(small):
    run = sensedrift.load(small.folder / "results")
    assert (run.targets, run.models) == (small.config["targets"], ["bert", "svd", "w2v"])
    uses, scores = run.uses("Plant"), run.table("scores").query("target == 'plant'")
    assert {row.text[row.start : row.end] for row in uses.itertuples()} == {"plant", "plants"}
    assert (
        uses["sense"].tolist() == run.table("senses").query("target == 'plant'")["sense"].tolist()
    )
    for row in scores.query("measure == 'apd'").itertuples():
        vectors, early = run.vectors("plant", row.model), uses["period"] == "early"
        assert apd(vectors[early], vectors[~early]) == pytest.approx(row.score, abs=1e-4)
    with pytest.raises(sensedrift.InputError, match='Did you mean "river"'):
        run.uses("rivre")


def test_files_of_two_runs_are_not_mixed(small, tmp_path):
    results = shutil.copytree(small.folder / "results", tmp_path / "results")
    plant, tree = (next(results.glob(f"work/uses/0/{word}-*")) for word in ("plant", "tree"))
    shutil.copyfile(tree, plant)
    for read in (sensedrift.Run.uses, sensedrift.Run.vectors, sensedrift.Run.profile):
        with pytest.raises(sensedrift.InputError, match="Run it again"):
            read(sensedrift.load(tmp_path), "plant")


@given(
    st.lists(st.text("=+-@' \t\n\"a1", min_size=1) | st.sampled_from(["null", "NA"]), min_size=1)
)
def test_any_text_is_no_formula_and_comes_back_whole(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "texts.tsv"
    write_tsv([pd.DataFrame({"text": texts, "n": 1})], path)
    cells = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)["text"]
    assert not cells.str.strip().str.startswith(tuple("=+-@")).any()
    assert read_tsv(path, {})["text"].tolist() == texts


def test_show_prints_senses_with_sources_and_no_control_characters(hostile):
    text = command("show", "PLANT", folder=hostile.folder).stdout
    assert re.search(r"Sense 1 \(\w+, \w+, \w+\): ", text)
    assert "[plants]" in text
    assert re.search(r"\(18\d\d, 18\d\d-\w+, (news|fiction)\)", text)
    odd = CliRunner().invoke(app, ["show", "=1+1", "-d", str(hostile.folder)], color=True).stdout
    assert "[=1+1]" in odd
    assert "\x1b" not in odd


def test_a_workbook_has_every_use_as_text(hostile, tmp_path):
    path = tmp_path / "uses.xlsx"
    assert command("export", "-o", path, folder=hostile.folder).exit_code == 0
    sheet = openpyxl.load_workbook(path).active
    header, *rows = sheet.values
    table, senses = (
        pd.DataFrame(rows, columns=header),
        sensedrift.load(hostile.folder).table("senses"),
    )
    keys = ["target", "use_id", "document", "sense", "genre"]
    assert sorted(map(tuple, table[keys].to_numpy())) == sorted(
        map(tuple, senses.query("role == 'target'")[keys].to_numpy())
    )
    assert "=1+1" in set(table["word"])
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}
    assert "already there" in command("export", "-o", path, folder=hostile.folder).stderr
    command("export", "=1+1", "-o", tmp_path / "uses.csv", folder=hostile.folder)
    assert set(pd.read_csv(tmp_path / "uses.csv")["word"]) == {"'=1+1"}


def test_exported_usage_graphs_are_read_back(hostile, tmp_path):
    command("export", "--format", "WUG", "-o", folder := tmp_path / "w", folder=hostile.folder)
    run, found = sensedrift.load(hostile.folder), ready_made(Source(format="wug", path=folder))
    assert len(found) == len(run.targets) - 1  # One has no uses.
    for uses in found.values():
        own = run.uses(uses[0].id.split(":")[0])
        expected = [(u.period, u.text[u.start : u.end]) for u in own.itertuples()]
        assert sorted((use.period, use.token.word) for use in uses) == sorted(expected)
    cells = "\t".join(f.read_text("utf-8") for f in folder.glob("data/*/uses.csv")).replace(
        "\n", "\t"
    )
    assert "\t=" not in cells
    assert HOSTILE in cells


@pytest.mark.parametrize(
    ("old", "message"),
    [("A plant. A plant.", "two or more"), (["A plant.", "A tree."], '1 sentences lack "plant"')],
)
def test_sentences_that_cannot_be_compared_are_refused(old, message):
    with pytest.raises(sensedrift.InputError, match=message):
        sensedrift.compare(old, ["A plant.", "Two plants."], "plant")


def test_a_plugins_wrong_option_or_shape_is_named(monkeypatch):
    def model(size: int):
        return lambda uses: np.ones(size)

    monkeypatch.setattr("sensedrift.plugins.load", lambda group, name: model)
    with pytest.raises(sensedrift.InputError, match=r"options\.size"):
        Plugin.model_construct(name="m", options={"size": "big"}).load()
    with pytest.raises(sensedrift.InputError, match=r"shape \(2,\) for 2 uses"):
        checked_rows(
            Plugin.model_construct(name="m", options={"size": "2"}).load()(["a", "b"]), 2, "m"
        )
