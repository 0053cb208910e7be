"""`sensedrift benchmark`, and its figures against SciPy's and scikit-learn's."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from projects import BERT, SMALL, TOPICS, judge_wug, small_project, write_csv, write_wug
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_rand_score, f1_score

import sensedrift
from sensedrift.cli.benchmark.figures import benchmark_table
from sensedrift.cli.benchmark.suite import Set, read_sets
from sensedrift.cli.benchmark.words import MOMENTS
from sensedrift.cli.configs import PRESETS
from sensedrift.errors import InputError

PLANTED = {key: SMALL[key] for key in ("data", "periods", "uses_per_period")}
CONFIG = {
    "models": {"deep": BERT},
    "compute": SMALL["compute"],
    "sets": {
        "graphs": {
            "data": {"format": "wug", "path": "graphs"},
            "models": {"shallow": BERT | {"layers": [1]}},
            "published": {"theirs": {"spearman": 0.5}},
        },
        "planted": PLANTED | {"donors": {"river": ["teacher", "tree"]}},
        "real": PLANTED | {"steady": ["river", "teacher", "tree"], "changed": ["plant"]},
    },
}


def suite(folder, **changes):
    project = small_project(folder)
    project.config = CONFIG | changes
    judge_wug(write_wug(folder / "graphs"))
    return project


def figure(table, **keys):
    keys = {"minus": "", "part": ""} | keys
    own = table.fillna(dict.fromkeys(keys, "")).set_index(list(keys))
    (row,) = own.loc[[tuple(keys.values())]].itertuples()
    return row


def test_the_table_agrees_with_what_each_study_gives(tmp_path):
    result = suite(tmp_path).call(program=("sensedrift", "benchmark", "--cores", "1"))
    assert result.returncode == 0, result.stderr
    assert "theirs (published)" in result.stdout
    table = pd.read_csv(tmp_path / "benchmark" / "benchmark.tsv", sep="\t")
    run = sensedrift.load(next(tmp_path.glob("benchmark/graphs-*/deep-*")))
    ranked = run.table("ranking")
    truth, cosines, ratings, aris = ranked["target"] == "plant_nn", [], [], []
    for word in run.targets:
        vectors, gold, uses = run.vectors(word), run.gold(word), run.uses(word)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        same = np.equal.outer(*[uses["period"].to_numpy()] * 2) | (word != "plant_nn")
        pairs = np.triu_indices(len(uses), 1)
        cosines += list((vectors @ vectors.T)[pairs])
        ratings += list(same[pairs])
        known = gold["gold_sense"].notna()
        aris.append(adjusted_rand_score(gold["gold_sense"][known], uses["sense"][known]))
    expected = {
        "spearman": spearmanr(truth, ranked["score"]).statistic,
        "f1": f1_score(truth, ranked["changed"].astype(bool)),
        "ari": np.mean(aris),
        "pairs": spearmanr(cosines, ratings).statistic,
    }
    for metric, value in expected.items():
        found = figure(table, set="graphs", model="deep", metric=metric)
        assert (found.value, found.n) == (pytest.approx(value, abs=1e-3), 5), metric
    assert figure(table, set="graphs", model="baseline", metric="f1").value == pytest.approx(
        1 / 3, abs=1e-3
    )
    assert figure(table, set="planted", part="20%", model="deep", metric="ari").n == 2
    assert figure(table, set="planted", part="controls", model="deep", metric="changed").n == 1
    verdicts = sensedrift.load(next(tmp_path.glob("benchmark/real-*/deep-*"))).table("ranking")
    for part, rows in verdicts.groupby(
        verdicts["target"].map({"plant": "changed"}).fillna("steady")
    ):
        found = figure(table, set="real", part=part, model="deep", metric="changed")
        assert (found.value, found.n) == (pytest.approx(rows["changed"].mean()), len(rows))


def test_the_senses_of_one_period_are_given_and_the_others_scored(tmp_path):
    rows = [
        {"word": word, "sentence": f"The {a} {word} {b}.", "sense_id": n, "period": period}
        | {"usage_id": f"{word}{a}{b}{period}", "indices_target_token": ""}
        for word, topics in (("plant", list(TOPICS)[:2]), ("river", list(TOPICS)[:1]))
        for n, topic in enumerate(topics)
        for k, (a, b) in enumerate(list(combinations(TOPICS[topic], 2))[: 12 - 4 * n])
        for period in [["old", "new"][k % 2]]
    ]
    own = {"data": {"format": "uses", "path": "quotations.csv"}, "labelled": "old"}
    project = suite(tmp_path, sets={"dictionary": own})
    write_csv(tmp_path / "quotations.csv", rows)
    result = project.call(program=("sensedrift", "benchmark", "--cores", "1"))
    assert result.returncode == 0, result.stderr
    run = sensedrift.load(next(tmp_path.glob("benchmark/dictionary-*/deep-*")))
    assert run.targets == ["plant"]
    uses = run.uses("plant").assign(gold="gold " + run.gold("plant")["gold_sense"])
    assert ((uses["source"] == "user") == (uses["period"] == "old")).all()
    new = uses[uses["period"] == "new"]
    table = pd.read_csv(tmp_path / "benchmark" / "benchmark.tsv", sep="\t")
    for model, guesses in ("deep", new["sense_name"].fillna("")), ("baseline", ["gold 0"] * 10):
        expected = f1_score(new["gold"], guesses, labels=["gold 0", "gold 1"], average="macro")
        found = figure(table, part="labelled", model=model, metric="sense_f1")
        assert found.value == pytest.approx(expected, abs=1e-3)


def test_a_difference_is_paired_and_the_mean_weighs_each_set_alike():
    rng, studied = np.random.default_rng(0), []
    for name, words, gain in ("few", 10, 0.1), ("many", 40, 0.3):
        columns = [
            "graded",
            "binary",
            "score",
            "guessed",
            "decided",
            "yes_right",
            "no_right",
            "one_sense",
            *MOMENTS,
        ]
        worse = pd.DataFrame(np.nan, range(words), columns).assign(ari=rng.random(words))
        better = worse.assign(ari=worse["ari"] + gain)
        studied.append((Set(name, {}, {}, {}), {"better": better, "worse": worse}))
    table = benchmark_table(studied)
    alone = figure(table, set="few", model="better", metric="ari")
    assert alone.ci_high - alone.ci_low > 0.2
    for name, gain in ("few", 0.1), ("many", 0.3), ("mean", 0.2):
        row = figure(table, set=name, model="better", minus="worse", metric="ari")
        assert [row.value, row.ci_low, row.ci_high] == pytest.approx([gain] * 3)


@pytest.mark.parametrize(
    ("changes", "wanted", "message"),
    [
        ({"sets": {"a": PLANTED | {"labelled": "early"}}}, [], "needs ready-made uses"),
        ({}, ["graph"], 'no "graph". Did you mean'),
        ({"sets": {"a": {"data": {"format": "wug", "path": "gone"}}}}, [], "sets.a.*--data"),
        ({"sets": {"a": PLANTED | {"donors": {"river": ["tree"]}}}}, [], "sets.a.*donors"),
        ({"sets": {"a": PLANTED | {"steady": ["tree"], "changed": ["tree"]}}}, [], "tree.* both"),
    ],
)
def test_what_cannot_work_is_refused_before_any_study(tmp_path, changes, wanted, message):
    with pytest.raises(InputError, match=f"(?s){message}"):
        read_sets(suite(tmp_path, **changes).save(), None, wanted)


def test_the_preset_reads(real_data):
    sets = {own.name: own for own in read_sets(PRESETS["benchmark"], real_data, [])}
    assert sets["nordiachange_1"].configs["small"].language == "no"
    assert len(sets["planted_de"].parts["20%"]) == 32
    assert {"month", "Monat"} <= {
        *sets["real_en"].parts["steady"],
        *sets["real_de"].parts["steady"],
    }
