"""Compounds: their uses, their relatives, and the study of them."""

import random
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import yaml
from browsing import audit
from projects import (
    BERT,
    SVD,
    TOPICS,
    Project,
    documents,
    ingest_text,
    judge_wug,
    uses_in,
    write_csv,
    write_wug,
)
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency, spearmanr

from sensedrift.config.compounds import Compounds
from sensedrift.config.schema import Config
from sensedrift.config.sources import Target
from sensedrift.errors import InputError
from sensedrift.layout import PIPELINE
from sensedrift.models import second_order
from sensedrift.models.type_vectors.store import TypeVectors
from sensedrift.models.vectors import concatenate
from sensedrift.senses.joint import Items, joint_senses
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.gold.word_lists import read_targets
from sensedrift.text.language.splitting import propose
from sensedrift.text.language.text import Language
from sensedrift.uses.families import closed_compounds, open_compounds
from sensedrift.uses.lexicon import count_lemmas
from sensedrift.uses.relatives import Relatives, choose_relatives, relative_uses

ANY = {None: None}
GOLD_MINE = Target(name="gold mine", modifier="gold", head="mine")
# How many of a compound's 12 late uses leave its topic.
DRIFT = {"gold mine": 12, "coal mine": 9, "salt mine": 6, "gold ring": 3, "gold coin": 0}


@pytest.mark.parametrize("name", ["nest egg", "nest-egg", {"name": "nestegg", "head": "egg"}])
def test_open_hyphenated_closed_and_plural_are_one_target(tmp_path, name):
    written = [
        "nest egg",
        "Nest-egg",
        "nestegg",
        "nest eggs",
        "nest-eggs",
        "nesteggs",
        "nest - egg",
    ]
    parts = ingest_text(tmp_path, " ".join(f"A {form} is here." for form in [*written, "nest"]))
    assert [use.token.word for use in uses_in(parts, name)] == written


def test_listed_forms_are_the_only_ones_and_a_verb_is_no_head(tmp_path):
    parts = ingest_text(tmp_path, "The gold mined here. A goldmine. Gold mines.")
    assert [use.token.word for use in uses_in(parts, GOLD_MINE)] == ["goldmine", "Gold mines"]
    assert len(uses_in(parts, GOLD_MINE.model_copy(update={"forms": ["gold mine"]}))) == 1


def test_german_compounds_are_found_inflected_and_with_a_hyphen(tmp_path):
    parts = ingest_text(tmp_path, "Des Rechtsstreits. Ein Rechts-Streit. Ein Streit.", "de")
    assert len(uses_in(parts, {"name": "Rechtsstreit", "head": "Streit"})) == 2


@pytest.mark.parametrize(
    "words",
    ["Rechtsstreit Recht Streit", "sonnenblume Sonne Blume", "Tagewerk Tag Werk", "Leinöl Lein Öl"],
)
def test_linking_elements_are_no_part_of_the_modifier(words):
    compound, *parts = words.split()
    assert list(propose(compound, Language("de"))) == parts


def test_a_target_file_gives_modifier_and_head(tmp_path):
    (tmp_path / "t.csv").write_text("Compound;Modifier;Head\nEifersucht;Eifer;Sucht\nUhrwerk;;\n")
    assert read_targets(Sheet(tmp_path / "t.csv", None, "targets"), []) == [
        Target(name="Eifersucht", modifier="Eifer", head="Sucht"),
        Target(name="Uhrwerk"),
    ]


def test_a_constituents_uses_leave_out_the_compounds(tmp_path):
    parts = ingest_text(tmp_path, "A gold mine of gold. A salt mine. Two gold mines. A gold-mine.")
    wanted = [Relatives(GOLD_MINE, "", [Target(name=w)], {None: 9}) for w in ("gold", "mine")]
    found = [
        [use.token.left for use in uses]
        for uses in relative_uses(wanted, parts, ANY, Language("en"), 0)
    ]
    assert found == [["A gold mine of "], ["A salt "]]


def test_an_english_family_has_frequent_noun_noun_bigrams(tmp_path):
    text = "The salt, the mine, the gold, the rose. A salt mine. A deep mine. Salt mined. "
    parts = ingest_text(tmp_path, text * 2 + "A gold mine.\n\nA rose\n\nMine, a rose\n\nMine")
    assert [noun.name for noun in open_compounds(parts, ANY, 2, {"mine"})] == ["salt mine"]


def test_a_german_family_has_nouns_that_start_or_end_with_the_constituent(tmp_path):
    text = "Die Sonnenuhr, der Sonnenstrahl, die Abendsonne, die Sonne, der Sonntag, das Uhrwerk. "
    lexicon = count_lemmas(ingest_text(tmp_path, text * 2 + "Das Sonnenlicht.", "de"), ANY)
    found = closed_compounds(lexicon, Language("de"), 2, {"sonne"})
    assert [noun.name for noun in found] == ["Abendsonne", "Sonnenstrahl", "Sonnenuhr"]


def test_quotas_follow_the_compounds_uses_up_to_the_limit():
    names = ["gold mine", "salt mine", "coal mine", "gold ring"]
    nouns = [Target(name=n, modifier=n.split()[0], head=n.split()[1]) for n in names]

    def chosen(**limits):
        study = Compounds(settings=["head", "modifier_family", "head_family"], **limits)
        found = choose_relatives([GOLD_MINE], {"gold mine": {"a": 10, "b": 5}}, nouns, study)
        return [([word.name for word in one.words], *one.quota.values()) for one in found]

    assert chosen() == [(["mine"], 40, 20), ([], 10, 5), (["salt mine", "coal mine"], 10, 5)]
    assert chosen(max_items=45)[0] == (["mine"], 20, 10)
    assert chosen(max_items=12)[0] == (["mine"], 4, 2)  # The compound alone has more uses.


def test_second_order_vectors_follow_their_definition():
    words, counts = ["a", "b", "c"], np.array([[0, 3, 1], [3, 0, 0], [1, 0, 2]])
    index = second_order.index_vectors(words, 100, seed=0).toarray()
    assert all(Counter(row) == {0: 80, 1: 10, -1: 10} for row in index)
    blocks = [(0, csr_array(counts[:1])), (1, csr_array(counts[1:]))]
    means = second_order.neighbour_means(np.array([2, 0]), blocks, csr_array(index))
    c, a = (index[0] + 2 * index[2]) / 3, (3 * index[1] + index[2]) / 4
    types = TypeVectors(pa.chunked_array([["c", "a"]]), means)
    found = second_order.second_order([["A", "b", "c"], ["B"], []], types, seed=0)
    np.testing.assert_allclose(found, [(a + c) / 2, index[1], np.full(100, np.nan)], atol=1e-6)


def test_context_words_are_the_most_associated_and_the_commonest_content_words():
    rng = np.random.default_rng(0)
    counts = pd.Series(np.arange(400, 100, -1), ["w" * (3 + n) for n in range(300)])
    near = Counter(dict(zip(counts.index[::7], rng.integers(2, 60, 43).tolist(), strict=True)))

    def chi_square(word):
        table = [
            [n, whole - n]
            for n, whole in ((near[word], near.total()), (counts[word], counts.sum()))
        ]
        return chi2_contingency(table, correction=False).statistic

    found = second_order.choose_context_words(counts, [near], associated=5, frequent=2)
    assert set(found) == {*sorted(near, key=chi_square)[-5:], *counts.index[150:152]}


def test_concatenation_gives_its_parts_equal_say_unless_told_otherwise():
    parts = [np.array([[30.0, 40], [1, 1]]), np.array([[1.0], [np.nan]])]
    np.testing.assert_allclose(concatenate(parts, "parts")[0], np.array([0.6, 0.8, 1]) / 2**0.5)
    np.testing.assert_allclose(concatenate(parts, "whole")[0], np.array([30, 40, 1]) / 2501**0.5)
    assert np.isnan(concatenate(parts, "parts")[1]).all()


def test_rated_uses_are_always_clustered_and_a_shared_relative_once():
    def items(target, ids, rated=0):
        ratings = [[{"other": ids[0]}] * (n < rated) for n in range(len(ids))]
        vectors = np.random.default_rng(len(ids)).normal(size=(len(ids), 3))
        return Items(target, pa.table({"use_id": list(ids), "ratings": ratings}), vectors)

    words = [items("t", "abcdefgh", rated=6), items(None, "hij"), items(None, "jk")]
    table, details = joint_senses(words, senses=[2, 3], max_items=4, seed=0)
    assert table["3"].is_valid().to_pylist() == [True] * 6 + [False] * 2
    crowded, _ = joint_senses(words, senses=[2, 3], max_items=10, seed=0)
    assert crowded["3"].null_count == 1  # The three relatives keep their places.
    assert joint_senses(words, senses=[2, 3], max_items=99, seed=0)[1]["items"] == 11
    assert list(details["silhouettes"]) == ["2", "3"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The less compositional a compound is rated, the more of its uses change their topic."""
    folder, rng, rows = tmp_path_factory.mktemp("study"), random.Random(0), []
    for number, year in [(n, year) for n in range(12) for year in (1850, 1990)]:
        sentences = ["The gold, the mine, the coal, the salt, the ring, the coin."]
        sentences.append(f"The tin, the chain, the tin mine {number}.")
        sentences.append("The gold chain.")
        for name, drift in DRIFT.items():
            topic = "school" if year > 1900 and number < drift else "water"
            sentences.append(
                "Some {} {} {name} {} {}.".format(*rng.sample(TOPICS[topic], 4), name=name)
            )
        rows.append({"year": year, "text": " ".join(sentences)})
    write_csv(folder / "texts.csv", rows)
    ratings = [f"{name}\t{12 - n} {n} {12 - n}" for name, n in DRIFT.items()]
    (folder / "reddy.txt").write_text(
        "\n".join(["#word\tWord1_mean Word2_mean Cpd_mean", *ratings])
    )
    return Project(
        folder,
        data={"format": "table", "path": "texts.csv"},
        targets=[*DRIFT, "zzz"],
        random_words=0,
        models={
            "second_order": {"kind": "random_indexing"},
            "bert": BERT | {"view": "lemma", "adapt": {"steps": 4, "learning_rate": 0.001}},
            "both": {"kind": "concatenation", "parts": ["bert", "second_order"]},
        },
        compounds={"senses": [2, 4], "compositionality": "reddy.txt"},
    ).run()


def test_the_grid_has_every_model_setting_and_k(study):
    grid = study.table("experiments/compounds_grid")
    assert len(grid.drop_duplicates(["model", "setting", "k"])) == 3 * 5 * 3
    items = grid.groupby("setting")["items"].max()
    assert items["compounds"] == 120 < items["head"]
    assert set(study.table("scores")["model"]) == {"second_order", "bert", "both"}
    assert '"zzz", could not be split' in study.output


def test_the_families_are_listed(study):
    rows = (
        study.table("experiments/compounds_relatives").set_index(["target", "setting"]).sort_index()
    )
    assert rows.loc["gold mine", "head_family"].to_numpy().tolist() == [
        ["coal mine", 24],
        ["salt mine", 24],
        ["tin mine", 24],
    ]
    assert rows.loc["gold ring", "head_family"]["uses"] == 0
    page = (study.folder / "results/report/index.html").read_text("utf-8")
    assert "coal mine (24), salt mine (24)" in page


def test_what_has_no_uses_or_no_relatives_is_said_and_gets_no_figures(study, tmp_path):
    project = study.copy(tmp_path / "p")
    project.set("compounds.family_min_members", 50)
    grid = project.run().table("experiments/compounds_grid")
    empty = grid[grid["setting"].str.endswith("_family")]
    assert (len(empty), set(empty["note"])) == (6, {"no relatives were found, other than targets"})
    assert empty[["k", "silhouette"]].isna().all(axis=None)
    summary = project.table("experiments/compounds").query("by == 'setting'")
    assert set(summary["name"]) == {"compounds", "modifier", "head"}
    measures = project.table("experiments/compounds_measures")
    assert measures.query("target == 'zzz'")["note"].str.startswith("too few uses: 0").all()
    assert measures.dropna(subset="jsd")["note"].isna().all()
    page = (project.folder / "results/report/index.html").read_text("utf-8")
    assert "The uses of 5 compounds" in page
    assert "take no part: zzz." in page
    assert "no figures: modifier_family, head_family." in page


def test_compositionality_is_that_of_the_settings_constituent(study):
    rows = study.table("experiments/compounds_correlations")
    rows = rows.query("model == 'second_order' and internal == 'prt'").set_index("setting")
    signs = {"compounds": -1, "modifier": -1, "head": 1, "modifier_family": -1, "head_family": 1}
    assert rows["rho"].to_dict() == signs
    assert (rows["p"] < 0.01).all()
    assert set(rows["n"]) == {5}


def test_adaptation_lowers_the_held_out_loss_and_changes_the_vectors(study, tmp_path):
    before, after = study.table("experiments/adaptation")["held_out_loss"]
    assert after < before
    models = {"bert": BERT | {"view": "lemma"}}
    plain = study.copy(tmp_path / "p", models=models, compounds=None).run()
    assert plain.computed.keys() == {
        "uses",
        "embed",
        "cluster",
        "describe",
        "assess",
        "score",
        "present",
    }
    adapted = study.table("scores").query("model == 'bert'")["score"].dropna()
    assert not np.allclose(plain.table("scores")["score"].dropna(), adapted)


def test_cores_shards_and_order_change_no_byte_of_the_study(study, tmp_path):
    other = study.copy(tmp_path / "p", targets=study.config["targets"][::-1], compute={"shards": 2})
    assert other.run("--cores", "2", "--forcerun", "adapt").tables == study.tables


def test_rated_data_gives_the_papers_tables(tmp_path):
    judge_wug(write_wug(tmp_path / "graphs"))
    write_csv(tmp_path / "texts.csv", documents())
    project = Project(
        tmp_path,
        data={"format": "wug", "path": "graphs"},
        corpus={"format": "table", "path": "texts.csv"},
        targets=[{"name": "plant", "head": "hammer"}, "river", "teacher", "tree"],
        random_words=0,
        models={"svd": SVD},
        compounds={"senses": [2, 6], "settings": ["compounds", "head"]},
    ).run()
    grid = project.table("experiments/compounds_grid").set_index(["model", "setting"]).sort_index()
    assert grid.loc["baseline", "pair_accuracy"].to_dict() == pytest.approx(
        {"one_sense": 1 - 64 / 480, "all_apart": 64 / 480}, 1e-5
    )
    summary = project.table("experiments/compounds").set_index(["metric", "name"])
    assert (
        summary.loc[("pair_accuracy", "svd"), "max"] == grid.loc["svd", "pair_accuracy"].max() == 1
    )
    best = "best == 1 and criterion == 'pair_accuracy'"
    words = project.table("experiments/compounds_measures").query(best)
    assert words.set_index("target")["jsd"].to_dict() == {
        "plant": 1,
        "river": 0,
        "teacher": 0,
        "tree": 0,
    }
    rows = project.table("experiments/compounds_correlations").query(best)
    found = rows.query("internal == 'prt' and external == 'mu_c'")[["rho", "p"]].iloc[0]
    assert found.tolist() == pytest.approx(list(spearmanr(words["prt"], words["mu_c"])), 1e-4)
    assert "chosen on the same data" in (tmp_path / "results/report/index.html").read_text("utf-8")


def test_relatives_need_running_text(tmp_path):
    write_wug(tmp_path / "w")
    project = Project(
        tmp_path, data={"format": "wug", "path": "w"}, models={"m": SVD}, compounds={}
    )
    assert project.plan().config.compounds.settings == ["compounds"]
    project.set("compounds.settings", ["head"])
    with pytest.raises(InputError, match="head needs running text"):
        project.plan()


@pytest.mark.parametrize(("language", "count"), [("en", 19), ("de", 43)])
def test_the_presets_need_only_a_path_and_all_their_targets_split(language, count):
    text = (PIPELINE / "resources" / "presets" / f"compounds_{language}.yaml").read_text("utf-8")
    config = Config.model_validate(yaml.safe_load(text))
    assert len(config.targets) == count
    assert all(propose(target.name, Language(language)) for target in config.targets)


def test_the_studys_page_has_no_serious_barrier(study):
    audit(study.folder / "results/report/index.html")
