"""The thesis's experiments: their parts, and the preset on a tiny corpus."""

import random
import re

import numpy as np
import pyarrow as pa
import pytest
import yaml
from browsing import audit, page_of
from gensim.models import KeyedVectors
from projects import (
    TINY_BERT,
    TOPICS,
    Project,
    documents,
    ingest_text,
    read_source,
    scores_frame,
    stored,
    uses_in,
    write_csv,
    write_files,
    write_wug,
)
from scipy.spatial.distance import pdist

from sensedrift.change.binary import apply_thresholds, gained_or_lost
from sensedrift.config.kinds.transformer import Transformer
from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.evaluation.experiments.influences import influences, names, position
from sensedrift.evaluation.experiments.maps import scale
from sensedrift.evaluation.experiments.tables import pseudoword_details
from sensedrift.evaluation.experiments.words import ModelledWord
from sensedrift.layout import PIPELINE
from sensedrift.marked import Marked
from sensedrift.models.vectors import unit
from sensedrift.senses.clustering import runs_table
from sensedrift.senses.stored import Senses
from sensedrift.store.files import write_table
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.gold.records import Pair
from sensedrift.text.gold.word_lists import read_pairs
from sensedrift.text.records import Origin, Use
from sensedrift.uses import lexicon
from sensedrift.uses.planting import Disguise
from sensedrift.uses.pseudowords import pseudoword_uses
from sensedrift.uses.tables import Uses, uses_table

FIVE = ["bert_lemma", "bert_token", "ppmi_svd", "w2v_lemma", "w2v_token"]


@pytest.fixture(scope="module")
def thesis(tmp_path_factory):
    """The shipped preset, with tiny files at its four paths and the tiny BERT."""
    folder, rng = tmp_path_factory.mktemp("thesis"), random.Random(0)
    text = (PIPELINE / "resources/presets/thesis.yaml").read_text(encoding="utf-8")
    text = text.replace("PATH/", "").replace("google-bert/bert-base-uncased", TINY_BERT)
    config = yaml.safe_load(text.replace("[1, 12]}", "[1, 2]}"))

    # Enough commoner words that the topics' words are not taken for function words.
    filler = " . ".join(f"q{n} " * 200 for n in range(lexicon.COMMONEST))
    rows = [*documents(24), {"year": 1850, "text": filler}]
    write_files(
        folder / "ccoha",
        {
            f"fic_{r['year']}_{n}.txt": re.sub(
                "hammers?", "gothic", re.sub("trees?", "monetary", r["text"])
            )
            for n, r in enumerate(rows)
        },
    )
    vertical = (
        "<s>\n" + "".join(f"{w}\tNN\t{w}\n" for w in rng.sample(words, 5)) + "</s>\n"
        for words in [*TOPICS.values()] * 20
    )
    write_files(folder / "ukwac", {"UKWAC-1.xml": "".join(vertical)})
    write_wug(folder / "dwug_en")
    vectors = KeyedVectors(4)
    vectors.add_vectors(
        [w for words in TOPICS.values() for w in words],
        np.repeat(np.eye(4), 8, axis=0) + np.random.default_rng(0).normal(0, 0.1, (32, 4)),
    )
    vectors.save_word2vec_format(str(folder / "GoogleNews-vectors-negative300.bin"), binary=True)

    config["pseudowords"] |= {"min_uses": 30, "runs": 3}
    config["layers"]["sets"] = [[0], [1, 2]]
    config["plots"] = [config["plots"][0], "plant"]
    config |= {"random_words": 12, "uses_per_period": 8, "compute": {"precision": "float32"}}
    config["models"]["ppmi_svd"]["dimensions"] = 4
    return Project(folder, **config).run()


def experiment(project, name):
    return project.table(f"experiments/{name}")


def test_the_preset_gives_tables_3_to_7_beside_the_published_figures(thesis):
    for name, rows in thesis.config["published"].items():
        table = experiment(thesis, name).dropna(subset="published")
        expected = {
            (row, model): value for row, values in rows.items() for model, value in values.items()
        }
        assert table.set_index(["row", "model"])["published"].to_dict() == expected
        assert table["value"].notna().mean() > 0.8
    page = (thesis.folder / "results/report/index.html").read_text(encoding="utf-8")
    assert len(re.findall('id="experiment-', page)) == 9

    # The tables are the evaluation's figures in another shape.
    evaluation = thesis.table("evaluation").query("metric == 'spearman' and model in @FIVE")
    graded = experiment(thesis, "graded_change").query("model in @FIVE")
    assert graded["value"].tolist() == pytest.approx(evaluation["value"].tolist(), nan_ok=True)

    # One pair is frequent enough, its topics are far apart, and the others are listed.
    pairs = (
        experiment(thesis, "pseudowords_by_pair").query("model == 'w2v_lemma'").set_index("target")
    )
    assert pairs.loc["monetary/gothic", ["ari", "ari_sd", "n"]].tolist() == [1, 0, 128]
    assert pairs["note"].str.startswith("too few uses").sum() == 134
    assert "134 pairs are too rare" in page

    # The threshold is the random words' mean, plus three deviations for BERT on tokens.
    scores = (
        thesis.table("scores").query("measure == 'apd'").set_index(["model", "role"]).sort_index()
    )
    for model, deviations, rule in [
        ("bert_token", 3, "above_random_mean+3sd"),
        ("ppmi_svd", 0, "above_random_mean"),
    ]:
        random_scores, targets = (
            scores.loc[(model, "random"), "score"],
            scores.loc[(model, "target")],
        )
        assert len(random_scores) == 12
        assert targets["threshold"].iloc[0] == pytest.approx(
            random_scores.mean() + deviations * random_scores.std(ddof=0), abs=1e-4
        )
        assert set(targets["rule"]) == {rule}
    assert not thesis.table("ranking")["target"].str.contains("random").any()

    # All layer sets came from one pass: two views of two kinds of words, and the pseudowords.
    assert (thesis.stage("embed")["jobs"], thesis.stage("vector_file")["jobs"]) == (5, 1)
    layers = experiment(thesis, "layers").set_index(["row", "model"])["value"]
    assert (
        layers["spearman apd", "bert_lemma [1 2]"]
        == graded.query("row == 'apd' and model == 'bert_lemma'")["value"].item()
    )
    assert layers["ari", "bert_lemma [0]"] < layers["ari", "bert_lemma [1 2]"]

    assert set(experiment(thesis, "gold_senses")["senses"]) == {1}
    assert experiment(thesis, "plots").groupby("target").size().to_dict() == {
        "monetary/gothic": 128,
        "plant_nn": 16,
    }


def test_an_experiment_alone_asks_only_for_what_it_reads(tmp_path):
    write_csv(tmp_path / "t.csv", documents())
    project = Project(
        tmp_path,
        data={"format": "table", "path": "t.csv"},
        targets=["plant"],
        pseudowords={"path": "pairs.csv", "min_uses": 10, "runs": 2},
        models={"svd": {"kind": "ppmi_svd", "dimensions": 6}},
    )
    write_files(tmp_path, {"pairs.csv": "word1,word2\nriver,teacher\n"})
    project.run("config.yaml", "pseudowords")
    assert experiment(project, "pseudowords").query("row == 'acc'")["value"].item() == 1
    assert [folder.name for folder in (tmp_path / "results/work/uses").iterdir()] == ["pseudo0"]
    assert not (tmp_path / "results/ranking.tsv").exists()


def test_the_second_word_leaves_no_trace_in_any_view(tmp_path, english):
    text = "A mouse. The MOUSE ate. A mouse-like cat saw mice. Cats and a cat's mouse. One cat."
    parts = ingest_text(tmp_path, text)
    options = {"min_uses": 2, "max_uses": 4, "seed": 0}
    pairs = [Pair("cat", "mouse"), Pair("cat", "dog")]
    (_, uses, note), (_, none, why) = pseudoword_uses(
        pairs, parts, {None: None}, english, **options
    )
    assert [use.gold_sense for use in uses] == ["cat"] * 4 + ["mouse"] * 4
    for view in ("token", "lemma", "toklem"):
        assert all(use.view(view).word.lower().startswith("cat") for use in uses)
        assert not any(re.search("mouse|mice", use.view(view).text, re.IGNORECASE) for use in uses)
    assert (note, none, why) == (None, [], "too few uses: dog has 0; 2 are needed")


def test_neither_an_article_nor_a_capital_gives_the_second_word_away(tmp_path, english):
    parts = ingest_text(tmp_path, "An old man. We saw a Gothic arch by a gothic door.")
    host, donor = uses_in(parts, "old"), uses_in(parts, "gothic")
    use = Disguise(host, donor, english)(donor[0], mark=True)
    assert use.token == Marked.join("We saw an ", "old", " arch by an old door.")


def test_a_word_of_one_sense_is_no_pseudoword(tmp_path):
    write_table(pa.table({"gold_sense": ["a", "a"]}), tmp_path / "u", target="w", role="pseudoword")
    write_table(pa.table({"use_id": ["1", "2"], "run_0": [0, 0]}), tmp_path / "s")
    word = ModelledWord(Uses(tmp_path / "u"), sense_files={"m": Senses(tmp_path / "s")})
    details = pseudoword_details([word], ["m"])
    assert details["ari"].isna().all()
    assert "no two senses" in details["note"].item()


def test_pseudowords_alone_need_no_dates(tmp_path):
    write_wug(tmp_path / "w")
    write_files(tmp_path, {"t/notes.txt": "A cat."})
    config = {"data": {"format": "wug", "path": "w"}, "models": {"m": {"kind": "ppmi_svd"}}}
    corpus = {"format": "text", "path": "t", "undated": "keep"}
    plan = Project(tmp_path, **config, corpus=corpus, random_words=0).plan()
    assert len(uses_in(ingest_text(tmp_path, "A cat."), "cat", plan.background_periods)) == 1


def test_the_shipped_pairs_are_the_135_of_the_thesis():
    pairs = read_pairs(Sheet(PIPELINE / "resources/pseudowords.tsv", None, "pseudowords"))
    assert len(pairs) == 135
    assert Pair("monetary", "gothic", "adjective") in pairs


@pytest.fixture
def words(tmp_path, monkeypatch):
    """Each word's count is in both of two periods, except that "lately" is only in the second."""
    counts = {
        "there RB": 99,
        "house NN": 40,
        "walk VV": 39,
        "garden NN": 38,
        "speak VV": 30,
        "window NN": 22,
    }
    counts |= {"table NN": 21, "rare NN": 2, "London NP": 40, "cat NN": 40, "1850 CD": 40}
    rows = "".join("{0}\t{1}\t{0}\n".format(*word.split()) * n for word, n in counts.items())
    write_files(
        tmp_path / "in",
        {"1850.xml": f"<s>\n{rows}", "1990.xml": f"<s>\n{rows}" + "lately\tRB\tlately\n" * 50},
    )
    parts = stored(tmp_path, read_source(Source(format="ukwac", path=tmp_path / "in")))
    monkeypatch.setattr(lexicon, "COMMONEST", 1)
    return lexicon.ordinary_words(
        lexicon.count_lemmas(parts, {"a": (1850, 1850), "b": (1990, 1990)}), "en"
    )


def test_random_words_are_content_words_of_every_period(words):
    drawn = lexicon.random_words(words, count=99, seed=0)
    assert sorted(drawn) == ["garden", "house", "speak", "table", "walk", "window"]
    assert (
        lexicon.random_words(words, count=3, seed=0)
        == drawn[:3]
        != lexicon.random_words(words, count=3, seed=1)
    )


def test_pairs_are_matched_by_frequency_and_part_of_speech(words):
    assert sorted(lexicon.matched_pairs(words, count=99, min_uses=10, seed=0)) == [
        ("house", "garden", "noun"),
        ("walk", "speak", "verb"),
        ("window", "table", "noun"),
    ]


def test_runs_have_the_given_number_of_senses_and_differ():
    vectors = np.random.default_rng(0).normal(size=(200, 5))
    runs = runs_table(
        list(map(str, range(200))), vectors, 3, target="t", runs=4, seed=0
    ).to_pandas()
    assert runs.drop(columns="use_id").nunique().tolist() == [3] * 4
    assert not runs["run_0"].equals(runs["run_1"])


@pytest.mark.parametrize(
    ("random_words", "rule", "changed"), [(10, "above_random_mean", 1), (9, "above_target_mean", 0)]
)
def test_too_few_random_words_give_way_to_the_targets_mean(random_words, rule, changed):
    shared = {"model": "m", "period_a": "a", "period_b": "b", "measure": "apd"}
    scores = [("target", 0.5), ("target", 0.9)] + [("random", n / 100) for n in range(random_words)]
    table = scores_frame([shared | {"role": role, "score": score} for role, score in scores])
    assert apply_thresholds(table, deviations={"m": 0}).loc[0, ["rule", "changed"]].tolist() == [
        rule,
        changed,
    ]


@pytest.mark.parametrize(
    ("early", "late", "changed"), [(1, 11, True), (2, 11, False), (1, 10, False)]
)
def test_the_thesis_needs_fewer_than_2_and_more_than_10_uses(early, late, changed):
    assert (
        gained_or_lost(np.repeat([0, 1], [50, early]), np.repeat([0, 1], [50, late]), (1, 11))
        is changed
    )


@pytest.mark.parametrize(
    ("left", "right", "tagged", "expected"),
    [
        ('" ', " saw Anna", None, ("first", 1)),
        ("Then I saw ", ' . "', None, ("last", 0)),
        ("See Anna, Ben, Carl and ", " too", None, ("middle", 2)),
        ("anna and ", " too", 1, ("middle", 1)),
    ],
)
def test_position_ignores_punctuation_and_names_follow_tags(left, right, tagged, expected):
    marked = Marked.join(left, "Plant", right)
    use = Use("u", Origin("d"), marked, marked, names=tagged)
    assert (position(use), names(use)) == expected


def test_tagged_corpora_count_the_names_beside_the_target(tmp_path):
    write_files(tmp_path / "in", {"a.xml": "<s>\nAnna\tNP\tAnna\nBush\tNP\tBush\nsaw\tVVD\tsee\n"})
    parts = stored(
        tmp_path, read_source(Source(format="ukwac", path=tmp_path / "in", undated="keep"))
    )
    assert [uses_in(parts, word)[0].names for word in ("bush", "see")] == [1, 2]


def test_scaling_keeps_the_distances_of_points_in_a_plane():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(30, 2)) @ np.linalg.qr(rng.normal(size=(9, 2)))[0].T
    np.testing.assert_allclose(pdist(scale(vectors)), pdist(unit(vectors)), atol=1e-6)
    assert np.isfinite(scale(np.repeat(vectors, 2, axis=0))).all()
    assert [scale(np.ones((n, 4))).shape for n in (0, 1, 5)] == [(0, 2), (1, 2), (5, 2)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pseudowords": {"pairs": "thesis"}}, "name a corpus"),
        ({"layers": {"model": "m", "sets": [1]}}, "no transformer"),
        ({"change": {"deviations": {"n": 3}}}, 'change.deviations: there is no model "n"'),
        ({"plots": ["plnat"]}, 'plots: there is no word "plnat". Did you mean "plant_nn"'),
        (
            {
                "corpus": {
                    "format": "sotu",
                    "periods": {"a": [1800, 1810], "b": [1820, 1830], "c": [1840, 1850]},
                }
            },
            "name 2 periods",
        ),
    ],
)
def test_bad_settings_are_refused_before_any_work(tmp_path, change, message):
    write_wug(tmp_path / "w")
    project = Project(
        tmp_path, data={"format": "wug", "path": "w"}, models={"m": {"kind": "ppmi_svd"}}, **change
    )
    with pytest.raises(InputError, match=message):
        project.plan()


def test_influences_tell_a_clustering_by_form_from_one_by_sense(tmp_path):
    gold, forms = [*"aabb"] * 10, ["plant", "plants"] * 20
    uses = [
        Use(
            f"{n:02}",
            Origin("d"),
            Marked.join("a ", form, " b"),
            Marked.join("", "plant", ""),
            sense,
        ).in_period("p")
        for n, (sense, form) in enumerate(zip(gold, forms, strict=True))
    ]
    write_table(uses_table(uses), tmp_path / "u", target="plant", role="target")
    write_table(pa.table({"kmeans": [0, 1] * 20, "ward": [0, 1] * 20}), tmp_path / "s")
    word = ModelledWord(Uses(tmp_path / "u"), sense_files={"m": Senses(tmp_path / "s")})
    table = influences([word], {"m": Transformer()}, gold="g", seed=0).set_index(["row", "model"])[
        "value"
    ]
    assert (
        table["form", "influence"],
        table["form", "actual"],
        table["position", "influence"],
    ) == (1, 0.5, 0.5)
    assert 0.5 <= table["form", "shuffled"] < 0.75
    german = influences([word], {"m": Transformer()}, gold="g", seed=0, language="de")
    assert set(table.index.get_level_values("row")) - set(german["row"]) == {"names"}


def test_the_experiments_gold_charts_and_percentiles_have_no_serious_barrier(thesis):
    audit(thesis.folder / "results/report/index.html", page_of(thesis, "plant_nn"))
    page = (thesis.folder / "results/experiments/graded_change.html").read_text("utf-8")
    assert "<dt>samd</dt><dd>the mean distance in the best one-to-one matching" in page
