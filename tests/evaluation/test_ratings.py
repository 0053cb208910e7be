"""Gold from people's judgments, and the metrics against it."""

import math
import shutil
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import SVD, Project, judge_wug, ready_made, survey_of, write_wug
from sklearn.metrics import v_measure_score

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.evaluation.human import human_measures, sense_change
from sensedrift.evaluation.metrics import v_measure
from sensedrift.evaluation.sense_task import evaluate_senses, joint_agreement
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.gold.compositionality import read_compositionality
from sensedrift.text.gold.graph_clustering import correlation_clusters, loss
from sensedrift.text.gold.judgments import Judgment, judged_senses, ratings
from sensedrift.uses.tables import uses_table

REDDY = "#word\tWord1_mean Word1_std Word2_mean Word2_std Cpd_mean\nbus-n stop-n\t4.5 1 3 1 2.5\n"
CORDEIRO = "compound_lemma\tcompositionality\tavgHead\tavgModifier\tx\nbus_stop\t2.5\t3\t4.5\ta;b\n"


@given(st.lists(st.sampled_from([-1.5, -0.5, 0, 0.5, 1.5]), min_size=10, max_size=10))
def test_correlation_clustering_finds_what_trying_everything_finds(weights):
    edges = dict(zip(combinations("abcde", 2), weights, strict=True))
    every = (dict(zip("abcde", (0, *rest), strict=True)) for rest in product(range(5), repeat=4))
    found = correlation_clusters(list("abcde"), edges, seed=0)
    assert loss(edges, found) == min(loss(edges, clusters) for clusters in every)
    assert found == correlation_clusters(list("edcba"), dict(reversed(edges.items())), seed=0)


def test_an_annotator_counts_once_and_undecided_uses_are_noise():
    rows = ["abx1", "bax1", "abx1", "aby4", "abz4", "abz0", "acx4", "bcx0", "bdx4", "eex4"]
    judgments = [Judgment(a, b, who, int(value)) for a, b, who, value in rows]
    assert ratings(judgments)["a"] == [("b", 4, 3), ("c", 4, 4)]
    assert judged_senses(judgments, seed=0) == dict.fromkeys("abd", "0")


def test_jsd_anno_has_natural_logarithms_and_no_root():
    p, q = np.array([2 / 3, 1 / 3]), np.array([0.2, 0.8])  # the poster's example
    expected = sum(x @ np.log(2 * x / (p + q)) for x in (p, q)) / 2
    found = sense_change(["a", "a", "b", None], list("abbbb"))
    assert found["jsd_anno"] == pytest.approx(expected)
    assert found["graded"] == pytest.approx(math.sqrt(expected / math.log(2)))
    assert sense_change([None], ["a"]) == {}


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)), min_size=1, max_size=30))
def test_v_measure_is_scikit_learns(pairs):
    gold, found = np.array(pairs).T
    assert v_measure(gold, found) == pytest.approx(v_measure_score(gold, found), abs=1e-9)


def test_pair_accuracy_pools_all_rated_pairs_and_one_sense_words_stand_apart():
    many = pd.DataFrame({"a": [0, 0, 1, 0], "b": [1, 2, 2, 3], "mean": [2.5, 2.4, 1, 4]})
    rows = [
        *joint_agreement(np.array([0, 0, 1, 1]), many, np.array([0, 0, 1, -1])),
        *joint_agreement(np.array([0, 0]), many[:1], np.array([0, 1])),
    ]
    table = pd.DataFrame(rows).assign(model="m", method="m", scope="joint")
    found = {row["metric"]: row["value"] for row in evaluate_senses(table, "gold", seed=0)}
    assert found == {"pair_accuracy": 0.75, "v_measure": 1, "v_measure_one_sense": 0}


def test_a_folder_with_only_judgments_gets_all_its_gold(tmp_path):
    folder = judge_wug(write_wug(tmp_path / "graphs"))
    shutil.rmtree(folder / "clusters")
    shutil.rmtree(folder / "stats")
    project = Project(tmp_path, data={"format": "wug", "path": "graphs"}, models={"svd": SVD}).run()
    assert "5 words have no clusters" in project.output
    rows = project.table("experiments/ratings").set_index("target").iloc[:, 2:]
    assert rows.loc["plant_nn"].tolist() == pytest.approx([4, 4, 1, 0, math.log(2), 1, 1], 1e-5)
    assert rows.loc["tree_nn"].tolist() == [4, 4, 4, 0, 0, 0, 0]
    values = project.table("evaluation").set_index(["method", "metric"])["value"].to_dict()
    assert values["prt", "f1"] == values["ward", "v_measure"] == 1
    assert values["one_sense", "pair_accuracy"] == pytest.approx(1 - 64 / 600, 1e-5)


def test_judgments_that_cannot_be_used_are_named(tmp_path):
    source = Source(format="wug", path=judge_wug(write_wug(tmp_path)))
    file = tmp_path / "data" / "tree_nn" / "judgments.csv"
    file.write_text(file.read_text() + "\ntree-0-0\tgone\tme\t4,0")
    assert "left out 1 judgments" in survey_of(source).warnings[0]
    file.write_text(file.read_text() + "\ntree-0-0\ttree-0-1\tme\t5")
    with pytest.raises(InputError, match=r'row 123: .*not "5"'):
        survey_of(source)


@pytest.mark.parametrize("options", [{"sep": ";"}, {"sep": "\t"}, {"sep": "\t", "quoting": 1}])
@pytest.mark.parametrize("title", ["", "My graphs\n\n"])
def test_tables_that_a_spreadsheet_has_saved_give_the_same_uses(tmp_path, options, title):
    source = Source(format="wug", path=judge_wug(write_wug(tmp_path)))
    clean = ready_made(source), survey_of(source)
    for file in tmp_path.rglob("*.csv"):
        table = pd.read_csv(file, sep="\t", quoting=3, dtype=str)
        file.write_text(title + table.to_csv(index=False, **options))
    assert (ready_made(source), survey_of(source)) == clean


def test_dwug_ens_published_gold_follows_from_its_judgments(real_data):
    folder = real_data / "dwug_en"
    published = pd.read_csv(folder / "stats/opt/stats_groupings.csv", sep="\t", index_col="lemma")
    columns = ["EARLIER", "LATER", "COMPARE", "change_graded", "change_binary"]
    words = ready_made(Source(format="wug", path=folder))
    for word, uses in words.items():
        ours = human_measures(uses_table(uses).to_pandas(), "1", "2")
        found = [ours[key] for key in ("mu_e", "mu_l", "mu_c", "graded", "binary")]
        assert found == pytest.approx(published.loc[word, columns].tolist(), abs=1e-7), word
    assert len(words) == 46


@pytest.mark.parametrize(
    "text",
    [
        REDDY,
        "Ratings\r\n\r\n" + REDDY.replace(".", ",").replace("\t", ";").upper(),
        "Cpd_mean Word1_mean Word2_mean\t#word\n2.5 4.5 3\tbus-n stop-n\n",
        CORDEIRO,
        "\ufeff" + CORDEIRO.replace("a;b", "").replace("\t", ";").replace(".", ",").lower(),
    ],
)
def test_compositionality_is_read_in_either_format(tmp_path, text):
    (tmp_path / "c.txt").write_text(text, encoding="utf-8")
    assert read_compositionality(Sheet(tmp_path / "c.txt", None, "")) == {"busstop": (2.5, 4.5, 3)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (REDDY.replace("4.5 ", ""), "row 2: expected two words"),
        (CORDEIRO.replace("4.5", "high"), "row 2: expected a compound"),
        (CORDEIRO + "bus-stop\t1\t1\t1\t\n", "row 3: .*other ratings"),
        ("bus stop\t3\n", "no header has Reddy's"),
    ],
)
def test_broken_compositionality_is_named(tmp_path, text, message):
    (tmp_path / "c.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_compositionality(Sheet(tmp_path / "c.txt", None, ""))


def test_the_published_compositionality_files_are_read_whole(real_data):
    files = ["reddy2011.txt", "cordeiro2019_90.txt", "cordeiro2019_ext.txt"]
    found = [read_compositionality(Sheet(real_data / "compounds" / f, None, "")) for f in files]
    assert sum(map(len, found)) == 280


def test_isolated_pairs_give_minus_compare_and_no_senses(tmp_path):
    folder = write_wug(tmp_path / "graphs")
    shutil.rmtree(folder / "clusters")
    shutil.rmtree(folder / "stats")
    for word, rating in ("plant", 1), ("river", 3), ("tree", 4):
        rows = [f"{word}-0-{n}\t{word}-1-{n}\tme\t{rating}" for n in range(6)]
        rows += ["identifier1\tidentifier2\tannotator\tjudgment"]
        rows.insert(0, f"{word}-0-6\t{word}-0-7\tme\t2")
        (folder / f"data/{word}_nn/judgments.csv").write_text("\n".join(reversed(rows)))
    project = Project(tmp_path, data={"format": "wug", "path": "graphs"}, models={"svd": SVD})
    (gold,) = project.plan().golds
    assert (gold.graded, gold.binary) == ({"plant_nn": -1, "river_nn": -3, "tree_nn": -4}, {})
    assert set(project.run().table("evaluation")["metric"]) == {"spearman", "pair_accuracy"}
    assert project.table("experiments/ratings")[["graded", "binary"]].isna().all(axis=None)
    assert project.table("ranking")["p"].notna().all()


def test_rusemshifts_gold_is_its_published_compare(real_data, tmp_path):
    folder = real_data / "rusemshift_1"
    plan = Project(tmp_path, data={"format": "wug", "path": str(folder)}, models={"s": SVD}).plan()
    published = pd.read_csv(folder / "stats/stats_groupings.csv", sep="\t", index_col="lemma")
    (gold,) = plan.golds
    assert gold.graded == pytest.approx((-published["COMPARE"]).to_dict())
    assert (gold.binary, plan.config.language) == ({}, "ru")
