"""The real workflow on a tiny corpus and the tiny BERT."""

import shutil

import pandas as pd
import pytest
from projects import BERT, SVD, TOPICS, W2V, Project, documents, write_csv, write_wug

from sensedrift.layout import PIPELINE
from sensedrift.store.files import sha256

COMPUTE = {"shards": 1, "precision": "float32", "device": "cpu"}
TARGETS = ["plant", "river", "teacher", "tree"]
ODD_TARGETS = [
    "null",
    "nan",
    "no",
    "and/or",
    "a.b",
    "a_b",
    "a b",
    "Tree",
    "<script>",
    "=1+1",
    "{x}",
]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base") / "my Körpus"
    project = Project(
        folder,
        data={"format": "table", "path": str(folder / "texts.csv"), "metadata": ["genre"]},
        periods={"early": [1800, 1899], "late": [1950, 2020]},
        targets=TARGETS + ODD_TARGETS,
        planted=[
            {"host": "river"},
            {"host": "river", "donor": "taecher", "share": 0.5},
            {"host": "tree", "donor": "teacher", "share": 0.4},
            {"host": "teacher", "donor": "hammer", "share": 0.8},
        ],
        uses_per_period=10,
        random_words=0,
        gold={"mine": {"graded": "graded.txt", "binary": "binary.txt"}},
        models={"bert": BERT, "svd": SVD, "w2v": W2V},
        compute=COMPUTE,
    )
    words = [word for topic in TOPICS.values() for word in topic]
    odd = " ".join(
        f"Null {own} and nan say no, and/or a.b {own} or a_b in a b <script> =1+1 {{x}} {own}."
        for own in (" ".join(words[at : at + 4]) for at in range(0, 20, 4))
    )
    rows = documents() + [{"year": y, "text": odd, "genre": "=x"} for y in (1800, 2000)]
    write_csv(project.folder / "texts.csv", rows)
    (project.folder / "graded.txt").write_text("plant\t1\nriver\t0.1\nteacher\t0.2\nabsent\t0.5\n")
    (project.folder / "binary.txt").write_text("plant\t1\nriver\t0\nteacher\t0\n")
    return project.run()


def scores_of(project, model=None, targets=None):
    rows = project.table("scores")
    rows = rows[rows["model"] == model] if model else rows
    rows = rows[rows["target"].isin(targets)] if targets else rows
    return rows[["model", "target", "measure", "score"]].reset_index(drop=True)


def test_every_model_finds_the_word_that_changed(base):
    scores = base.table("scores").query("measure == 'prt' and target in @TARGETS")
    best = scores.loc[scores.groupby("model")["score"].idxmax()]
    assert dict(zip(best["model"], best["target"], strict=True)) == dict.fromkeys(
        ["bert", "svd", "w2v"], "plant"
    )


def test_the_tables_have_their_documented_columns(base):
    for name, columns in {
        "ranking": "target period_a period_b score changed rule n_a n_b p q",
        "scores": "model target role period_a period_b measure score "
        "changed rule threshold n_a n_b",
        "senses": "model clustering target use_id document period sense",
        "evaluation": "model task method gold scope metric value ci_low ci_high n n_gold",
    }.items():
        assert list(base.table(name))[: len(columns.split())] == columns.split()
    assert base.table("ranking")["score"].dropna().is_monotonic_decreasing
    assert set(base.table("senses")["genre"]) == {"news", "fiction", "'=x"}


def test_awkward_targets_are_ordinary_words(base):
    ranking = base.table("ranking").set_index("target")
    assert set(ranking.index) == {*TARGETS, *ODD_TARGETS} - {"=1+1"} | {"'=1+1"}
    assert ranking["score"].notna().all()
    page = (base.folder / "results/report/index.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page
    assert page.count("<script") == 1  # the report's own


def test_planted_words_are_labelled_and_give_gold(base):
    assert not base.table("ranking")["target"].str.contains("planted").any()
    scores = base.table("scores")
    assert (scores["target"].str.contains("planted") == (scores["role"] == "planted")).all()
    rows = base.table("evaluation").query(
        "gold == 'planted' and model == 'svd' and method == 'prt'"
    )
    assert rows.set_index("metric").loc["spearman", ["value", "n", "n_gold"]].tolist() == [1, 3, 4]
    senses = base.table("evaluation").query("gold == 'planted' and task == 'senses'")
    assert set(zip(senses["scope"], senses["n"], strict=True)) == {("joint", 2)}


def test_gold_words_without_a_result_are_reported(base):
    rows = base.table("evaluation").query("gold == 'mine' and metric == 'spearman'")
    assert set(rows["model"]) == {"bert", "svd", "w2v", "baseline"}
    assert set(zip(rows["n"], rows["n_gold"], strict=True)) == {(3, 4)}
    assert "Words were skipped" in (base.folder / "results/report/index.html").read_text("utf-8")


def test_a_second_run_does_nothing_by_either_command(base):
    before = base.record
    assert "Nothing to be done" in base.run().output
    plain = base.call(
        "--configfile",
        "config.yaml",
        "--snakefile",
        str(PIPELINE / "Snakefile"),
        program=["snakemake", "--cores", "1"],
    )
    assert "Nothing to be done" in plain.stderr
    assert base.record == before


def test_adding_a_target_embeds_one_target(base, tmp_path):
    project = base.copy(tmp_path / "p", targets=["hammer", *base.config["targets"]]).run()
    assert project.stage("ingest")["jobs"] == project.stage("svd")["jobs"] == 0
    for stage in ("uses", "embed", "context_sums", "cluster", "assess"):
        assert project.stage(stage)["targets_computed"] == 1
    pd.testing.assert_frame_equal(
        scores_of(project, targets=TARGETS), scores_of(base, targets=TARGETS)
    )


def test_changing_a_clustering_setting_embeds_nothing(base, tmp_path):
    project = base.copy(tmp_path / "p", clustering={"max_senses": 2}).run()
    assert project.stage("embed")["jobs"] == project.stage("context_sums")["jobs"] == 0
    assert project.stage("cluster")["targets_computed"] == base.stage("cluster")["targets_computed"]
    assert project.table("senses")["sense"].max() == 1 < base.table("senses")["sense"].max()


def test_changing_the_window_reruns_no_transformer(base, tmp_path):
    models = base.config["models"] | {"svd": SVD | {"window": 2}}
    project = base.copy(tmp_path / "p", models=models).run()
    assert project.stage("embed")["jobs"] == project.stage("word2vec")["jobs"] == 0
    assert project.stage("cooccurrence")["corpus_wide_computed"] == 1
    assert not scores_of(project, "svd").equals(scores_of(base, "svd"))
    pd.testing.assert_frame_equal(scores_of(project, "bert"), scores_of(base, "bert"))


def test_a_second_checkpoint_gives_new_vectors(base, tmp_path, tiny_bert):
    from safetensors.numpy import load_file, save_file

    project = base.copy(tmp_path / "p", models={"bert": {"kind": "transformer", "path": "mine"}})
    shutil.copytree(tiny_bert, project.folder / "mine")
    weights = load_file(tiny_bert / "model.safetensors")
    weights["bert.embeddings.word_embeddings.weight"] *= -1
    save_file(weights, project.folder / "mine" / "model.safetensors")
    project.run()
    assert project.stage("embed")["targets_computed"] == base.stage("embed")["targets_computed"]
    assert not scores_of(project).equals(scores_of(base, "bert"))
    assert set(project.table("scores")["model"]) == {"bert"}
    assert len(list((project.folder / "results/work/vectors").iterdir())) == 1


def test_cutting_the_matrix_anew_keeps_the_vectors(base, tmp_path):
    project = base.copy(tmp_path / "p", compute=COMPUTE | {"count_jobs": 2}).run()
    assert project.stage("cooccurrence")["jobs"] == 2
    assert project.stage("svd")["corpus_wide_computed"] == 0
    assert project.stage("context_sums")["targets_computed"] == 0


def test_the_cache_serves_deleted_outputs_unless_forced(base, tmp_path):
    project = base.copy(tmp_path / "p", models={"svd": SVD})
    shutil.rmtree(project.folder / "results" / "work" / "corpus")
    file = next((project.folder / "results/work/uses").rglob("*.parquet"))
    (entry,) = project.folder.glob(f"results/cache/uses/*-{sha256(file)[:32]}.parquet")
    file.unlink()
    entry.write_bytes(entry.read_bytes()[:-20])
    project.run("--forcerun", "svd")
    of_the_new_primary = dict.fromkeys(["describe", "assess", "score", "present"], 19)
    assert project.computed == {"uses": 1, "svd": 1} | of_the_new_primary
    pd.testing.assert_frame_equal(scores_of(project), scores_of(base, "svd"))


def test_a_wug_folder_brings_targets_periods_and_gold(tmp_path):
    models = {"bert": BERT | {"view": "toklem", "standardize": True}}
    project = Project(
        tmp_path, data={"format": "wug", "path": "graphs"}, models=models, compute=COMPUTE
    )
    write_wug(tmp_path / "graphs")
    project.run()
    top = project.table("ranking").iloc[0]
    assert top[["target", "period_a", "period_b", "changed", "n_a"]].tolist() == [
        "plant_nn",
        1,
        2,
        1,
        8,
    ]
    rows = project.table("evaluation")
    assert set(rows["gold"]) == {"graphs"}
    assert set(rows["metric"]) == {
        *("spearman", "f1", "accuracy", "ari", "acc", "v_measure", "v_measure_one_sense")
    }
    one_sense = rows.query("method == 'one_sense' and metric == 'ari'").set_index("scope")["value"]
    assert one_sense.to_dict() == {"joint": 0.8, "per_period": 1.0}


def test_a_run_without_gold_or_periods_or_enough_uses_succeeds(tmp_path):
    project = Project(
        tmp_path,
        data={"format": "table", "path": "texts.csv"},
        targets=["plant", "river", "zebra", "rare"],
        models={"svd": SVD},
        compute={"shards": 3, "count_jobs": 2},
    )
    rare = [{"year": year, "text": "Qqq rare zzz.", "genre": ""} for year in (1850, 2001)]
    write_csv(tmp_path / "texts.csv", documents() + rare)
    ranking = project.run().table("ranking").set_index("target")
    assert ranking.index.tolist() == ["plant", "river", "rare", "zebra"]
    assert set(ranking["period_a"]) == {"1850-1861"}
    assert ranking.loc["zebra", "note"].startswith("too few uses: 0 in 1850-1861")
    assert "2 uses have no vector: the model knows no word" in ranking.loc["rare", "note"]
    assert ranking.loc[["rare", "zebra"], ["score", "changed"]].isna().all(axis=None)
    assert project.table("evaluation").empty


def test_uses_without_a_time_get_senses_and_no_scores(tmp_path):
    rows = [
        {"target": "plant", "sentence": sentence, "sense": row["year"] > 1900}
        for row in documents()
        for sentence in row["text"].split(". ")
        if "plant" in sentence
    ]
    write_csv(tmp_path / "uses.csv", rows)
    project = Project(
        tmp_path, data={"format": "uses", "path": "uses.csv"}, models={"svd": SVD}
    ).run()
    assert "one period" in project.output
    assert project.table("ranking").empty
    assert len(project.table("senses")) == 48
    assert (
        project.table("evaluation").query("model == 'svd' and metric == 'ari'")["value"].min() == 1
    )
