import unicodedata

import pytest
from projects import TINY_BERT, Project, ready_made, sentences_of, survey_of, write_wug

from sensedrift.config.sources import Source
from sensedrift.errors import InputError

HEADER = "identifier\tgrouping\tcontext\tindexes_target_token"


def folder_with(tmp_path, word, *rows, header=HEADER):
    (tmp_path / "data" / word).mkdir(parents=True)
    (tmp_path / "data" / word / "uses.tsv").write_bytes("\r\n".join([header, *rows]).encode())
    return Source(format="wug", path=tmp_path)


def test_quotes_are_text_and_noise_has_no_gold_sense(tmp_path):
    uses = ready_made(Source(format="wug", path=write_wug(tmp_path)))["plant_nn"]
    assert all(use.token.text.startswith('"The') and use.token.word == "plant" for use in uses)
    assert [use.gold_sense for use in uses] == [None, *"0" * 7, None, *"1" * 7]


def test_a_remembered_survey_gives_the_same_plan(tmp_path):
    write_wug(tmp_path / "w")
    project = Project(
        tmp_path, data={"format": "wug", "path": "w"}, models={"m": {"kind": "ppmi_svd"}}
    )
    assert vars(project.plan()) == vars(project.plan())


def test_decomposed_names_and_contexts_are_composed(tmp_path):
    word, row = (
        unicodedata.normalize("NFD", text) for text in ("café", "u\t1\tnaïve cafés here\t7:13")
    )
    (use,) = ready_made(folder_with(tmp_path, word, row))["café"]
    assert (use.token.left, use.token.word) == ("naïve ", "cafés")


def test_the_datas_own_lemmas_are_used(tmp_path):
    header = HEADER + "\tcontext_lemmatized\tindexes_target_token_tokenized"
    source = folder_with(
        tmp_path, "saw_nn", "u\t1\tThey left saws\t10:14\tthey leave_vb saw_nn\t2", header=header
    )
    assert ready_made(source)["saw_nn"][0].lemma == ("they leave saw", 11, 14)


def test_spans_that_point_at_another_word_are_counted(tmp_path):
    rows = ["a\t1\ttwo mice\t4:8", "b\t1\tthe mouse\t0:3", "c\t2\ta house mouse\t2:7"]
    (warning,) = survey_of(folder_with(tmp_path, "mouse", *rows)).warnings
    assert warning.startswith("2 of 3 spans")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["a\t1\tshort\t9:12"], "row 2: .*not a start:end span"),
        (["a\t1\tshort"], "row 2: 3 cells under 4"),
        (["a\t1\tshort\t0:5"] * 2, "row 3: .*used twice"),
    ],
)
def test_a_broken_row_is_named(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        ready_made(folder_with(tmp_path, "short", *rows))


@pytest.mark.parametrize(
    ("name", "language", "targets", "uses", "warnings"),
    [
        ("dwug_en", "en", 46, 9107, []),
        ("dwug_de_compounds", "de", 15, 2620, []),
        ("nordiachange_1", "no", 40, 875, ["18 of 875 spans"]),
    ],
)
def test_published_sets_are_read_whole(real_data, name, language, targets, uses, warnings):
    found = survey_of(Source(format="wug", path=real_data / name), language)
    (gold,) = found.golds
    assert (len(found.targets), found.dates.total()) == (targets, uses)
    assert set(gold.graded) == set(gold.binary) == set(found.targets)
    assert [warning[:15] for warning in found.warnings] == warnings


def test_dwug_en_gives_its_known_baselines_and_beats_chance(real_data, tmp_path):
    truth = real_data / "semeval2020_eng_sample" / "truth"
    project = Project(
        tmp_path,
        data={"format": "wug", "path": str(real_data / "dwug_en")},
        gold={"semeval": {"graded": str(truth / "graded.txt")}},
        models={"tiny": {"kind": "transformer", "checkpoint": TINY_BERT}},
        clustering={"max_senses": 2},
        compute={"shards": 1},
    )
    rows = project.run().table("evaluation").set_index(["gold", "method", "scope", "metric"])
    assert round(rows.loc[("dwug_en", "all_changed", "1:2", "f1"), "value"], 2) == 0.63
    assert round(rows.loc[("dwug_en", "one_sense", "joint", "ari"), "value"], 2) == 0.13
    assert rows.loc[("semeval", "apd", "1:2", "spearman"), "n"] == 37
    assert rows.loc[("semeval", "apd", "1:2", "spearman"), "value"] > 0.2


def test_the_text_of_ready_made_uses_ignores_the_order_of_rows(tmp_path):
    source = Source(format="wug", path=write_wug(tmp_path))
    expected = sentences_of(source)
    for file in tmp_path.glob("data/*/uses.csv"):
        header, *rows = file.read_text().splitlines()
        file.write_text("\n".join([header, *reversed(rows)]))
    assert sentences_of(source) == expected
