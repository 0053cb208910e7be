"""Bad input gets one line that names the cause, before any long work."""

from pathlib import Path

import huggingface_hub
import pytest
from projects import TINY_BERT, Project, documents, write_csv

from sensedrift.cli.running import split_arguments
from sensedrift.config.loading import load_config
from sensedrift.config.schema import Config
from sensedrift.errors import InputError
from sensedrift.layout import PIPELINE
from sensedrift.store.code import code_digest
from sensedrift.text.language.text import Language

DATA = {"format": "table", "path": "texts.csv"}


@pytest.fixture
def project(tmp_path):
    write_csv(tmp_path / "texts.csv", documents(2))
    return Project(tmp_path, data=DATA, targets=["plant"], models={"m": {"kind": "ppmi_svd"}})


def config_from(tmp_path, text):
    (tmp_path / "c.yaml").write_text("data: {format: sotu}\n" + text)
    return load_config(tmp_path / "c.yaml")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"data": DATA | {"path": "nope.csv"}}, r"data\.path: .*nope\.csv does not exist"),
        ({"data": {"format": "tabel"}}, 'Did you mean "table"'),
        ({"data": {"format": "table"}}, "needs a path"),
        ({"data": {"format": "sotu", "path": "texts.csv"}}, 'no use for "path"'),
        (
            {"data": DATA | {"metadata": ["gerne"]}},
            'no column is called "gerne". Did you mean "genre"',
        ),
        ({"data": DATA | {"where": {"genre": "poem"}}}, "data: no text"),
        ({"data": DATA | {"encoding": "klingon"}}, "unknown encoding"),
        ({"data": {"format": "wug", "path": "."}}, "no WUG folder"),
        ({"taregts": []}, 'unknown key "taregts". Did you mean "targets"'),
        ({"reference": DATA | {"where": {"genre": "poem"}}}, "reference: no text"),
        ({"targets": []}, "targets: list the words"),
        ({"targets": "plant, river"}, r"put brackets around a list of words: \[plant, river\]"),
        ({"data.encoding": "cp1252"}, 'write "encoding:" indented below "data:"'),
        ({"data": DATA | {"format": "text"}}, 'Set "data.format: table"'),
        ({"targets": "plant"}, "plant does not exist"),
        (
            {"language": "sco", "lemmatize": False, "targets": [{"name": "plant", "pos": "noun"}]},
            "no part-of-speech tags",
        ),
        ({"targets": ["a", {"name": "a", "forms": ["b"]}]}, "listed twice"),
        ({"models": {"m": {"kind": "ppmi_svd", "windw": 2}}}, r'models\.m: unknown key "windw"'),
        ({"models": {"m": {"kind": "bert"}}}, 'unknown kind "bert"'),
        ({"models": {"m": {"kind": "transformer", "path": "."}}}, "lacks a model's config.json"),
        (
            {"models": {"m": {"kind": "transformer", "checkpoint": TINY_BERT, "layers": [12]}}},
            "no layer 12",
        ),
        ({"primary": "n"}, 'no model "n"'),
        ({"periods": {"a": [1700, 1750], "b": [1850, 2000]}}, r'"a" \(1700–1750\) has no text'),
        ({"periods": {"a": [1800, 1900], "b": [1900, 2000]}}, "overlap"),
        ({"periods": {"a": "the 1800s", "b": [1950, 2000]}}, r"\[first year, last year\]"),
        ({"language": "english"}, 'no lemmatiser for "english"'),
        ({"planted": [{"host": "a", "donor": "b"}]}, "both donor and share"),
        ({"uses_per_period": 1_000_000}, "uses_per_period"),
    ],
)
def test_bad_input_names_its_cause(project, change, message):
    project.config |= change
    with pytest.raises(InputError, match=message) as caught:
        project.plan()
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("span", ["1840-1859", "[1840–1859]", "1840 - 1859", "[1840, 1859]"])
def test_a_period_is_read_as_people_write_it(tmp_path, span):
    config = config_from(tmp_path, f"periods:\n  a: {span}\n  b: [1900, 1950]")
    assert config.periods == {"a": (1840, 1859), "b": (1900, 1950)}


@pytest.mark.parametrize("text", ["seed: 1\n  language: en", "periods:\n\ta: [1, 2]"])
def test_bad_indentation_is_named(tmp_path, text):
    with pytest.raises(InputError, match=r"line 3: .* Check the indentation"):
        config_from(tmp_path, text)


def test_chosen_periods_and_wildcards_get_a_warning(project):
    project.config |= {"periods": {}, "targets": ["plant*", "U.S.", "o'clock"]}
    periods, wildcard = project.plan().warnings
    assert " and ".join(project.plan().periods) in periods
    assert wildcard.startswith("plant* is searched for with its punctuation")


def test_a_word_processors_file_is_no_list_of_targets(project):
    (project.folder / "words.rtf").write_text("{\\rtf1\nplant\\par\n}")
    project.config["targets"] = "words.rtf"
    with pytest.raises(InputError, match=r"words\.rtf is not plain text"):
        project.plan()


def test_an_unknown_checkpoint_names_itself(project, monkeypatch):
    def not_found(*args, **kwargs):
        raise OSError("404 Client Error\nRepository Not Found")

    monkeypatch.setattr(huggingface_hub.HfApi, "list_repo_files", not_found)
    project.config["models"] = {"m": {"kind": "transformer", "checkpoint": "nobody/nothing"}}
    with pytest.raises(InputError, match=r'checkpoint "nobody/nothing".*404 Client Error\)'):
        project.plan()


@pytest.mark.parametrize(
    "program",
    [
        ["sensedrift", "run"],
        ["snakemake", "-s", str(PIPELINE / "Snakefile"), "--configfile", "config.yaml"],
    ],
)
def test_either_command_fails_without_a_traceback(project, program):
    project.config["sede"] = 1
    result = project.call(program=program)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert line.endswith('unknown key "sede". Did you mean "seed"?')


def test_yaml_leaves_words_alone(tmp_path):
    config = config_from(
        tmp_path, "language: no\ntargets: [no, null, nan, on, 1e3, 007]\nreference: null"
    )
    assert [target.name for target in config.targets] == ["no", "null", "nan", "on", "1e3", "007"]
    assert config.reference is None
    assert Language(config.language).token("bilene").lemma == "bil"


@pytest.mark.parametrize(
    ("text", "message"),
    [("seed: 1\nseed: 2", 'line 3.*"seed" is given twice'), ("targets: [a, b", "not valid YAML")],
)
def test_broken_yaml_names_the_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        config_from(tmp_path, text)


def test_nothing_of_the_demo_leaks_into_a_users_run(project):
    config = project.plan().config
    assert (list(config.models), config.planted, config.periods) == (["m"], [], {})
    assert load_config(PIPELINE / "config.yaml").planted


def test_periods_are_put_in_order_of_time(tmp_path):
    config = config_from(tmp_path, "periods: {new: [1950, 2000], old: [1800, 1850]}")
    assert list(config.periods) == ["old", "new"]


def test_the_code_digest_follows_code_and_imports_but_not_comments(tmp_path):
    def digest_of(name, text):
        (tmp_path / name).write_text(text)
        return code_digest([tmp_path / name])

    plain = digest_of("a.py", "x = 1")
    assert digest_of("b.py", '"""Words."""\nx = 1  # More words.') == plain
    assert digest_of("c.py", "x = 2") != plain
    imports = digest_of("d.py", "from sensedrift.change.binary import gained_or_lost")
    measures = PIPELINE / "src/sensedrift/change/measures.py"
    assert code_digest([tmp_path / "d.py", measures]) == imports
    assert code_digest([tmp_path / "a.py", measures]) != plain


@pytest.mark.parametrize(
    ("arguments", "options"),
    [("my.json -n", "-n"), ("-n my.json", "-n"), ("--profile p.yaml my.json", "--profile p.yaml")],
)
def test_the_config_is_told_from_snakemakes_options(arguments, options):
    assert split_arguments(arguments.split()) == ([Path("my.json")], {}, options.split())


@pytest.mark.parametrize(
    ("value", "expected"), [("", True), ("{}", True), ("~", False), ("null", False)]
)
def test_a_bare_key_switches_its_defaults_on(tmp_path, value, expected):
    model = f"models:\n  m:\n    kind: transformer\n    adapt: {value}"
    text = f"data: {{format: sotu}}\ncompounds: {value}\n{model}"
    (tmp_path / "c.yaml").write_text(text)
    config = load_config(tmp_path / "c.yaml")
    assert bool(config.compounds) == bool(config.models["m"].adapt) == expected


@pytest.mark.parametrize(
    ("given", "verdict"),
    [
        ({"data": {"format": "sotu"}}, "probability"),
        ({"data": {"format": "sotu"}, "change": {"percentile": 75}}, "significance"),
        ({"data": {"format": "sotu"}, "models": {"m": {"kind": "ppmi_svd"}}}, "significance"),
        ({"data": {"format": "sotu"}, "change": {"deviations": 1}}, "samd"),
        (
            {
                "data": {"format": "sotu"},
                "models": {"a": {"kind": "sense_tuned"}, "b": {"kind": "ppmi_svd"}},
                "change": {"deviations": {"b": 3}},
            },
            "probability",
        ),
        ({"data": {"format": "wug", "path": "."}, "language": "de"}, "probability"),
        (
            {"data": {"format": "wug", "path": "."}, "models": {"m": {"kind": "transformer"}}},
            "confirmed",
        ),
    ],
)
def test_the_default_verdict_suits_the_data_and_the_model(given, verdict):
    assert Config.model_validate(given).verdict == verdict
