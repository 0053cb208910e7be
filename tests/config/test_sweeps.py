"""A model of each combination of some settings."""

import pytest
from projects import BERT, SVD, small_project, write_files

import sensedrift
from sensedrift.errors import InputError

SWEEP = SVD | {"sweep": {"window": [2, 5], "dimensions": [4, 6], "seed": [0, 1]}}


def test_cells_share_their_stages_equal_single_models_and_are_plotted(tmp_path):
    project = small_project(tmp_path / "a", models={"svd": SWEEP}, planted=[]).run()
    jobs = {name: stage["jobs"] for name, stage in project.record["stages"].items()}
    assert [jobs[name] for name in ("cooccurrence", "svd", "cluster")] == [2, 8, 1]
    run = sensedrift.load(project.folder)
    models = run.table("models").set_index(["window", "dimensions", "seed"])
    assert (len(models), set(models["sweep"]), set(models["alpha"])) == (8, {"svd"}, {1})
    assert models["model"][5, 4, 1] == "svd[window=5 dimensions=4 seed=1]"
    assert set(run.table("evaluation")["model"]) == {*models["model"], "baseline"}
    page = (project.folder / "results/report/index.html").read_text()
    assert all(f"spearman by {key}" in page for key in ("window", "dimensions"))
    assert "chosen on the answers that score them" in page

    own = SVD | {"window": 5, "dimensions": 4, "seed": 1}
    alone = small_project(tmp_path / "b", models={"svd": own}, planted=[]).run().table("scores")
    scores = project.table("scores").query("model == 'svd[window=5 dimensions=4 seed=1]'")
    assert (
        scores["score"].tolist() == alone[~alone["measure"].str.contains("jsd")]["score"].tolist()
    )
    tables = project.tables
    assert project.run("results/run.json").tables == tables


def test_the_primary_cell_is_evaluated_by_the_same_rule_as_the_others(tmp_path):
    models = {"svd": SVD | {"sweep": {"seed": [0, 1]}}}
    project = small_project(tmp_path, models=models, gold={"g": {"binary": "b.txt"}}, planted=[])
    project.set("change.fdr", 1e-9)  # The test then passes no word.
    write_files(tmp_path, {"b.txt": "plant\t1\nriver\t0\ntree\t0\n"})
    rows = project.run().table("evaluation").query("method == 'apd' and metric == 'f1'")
    assert (project.table("ranking")["changed"].sum(), rows["value"].tolist()) == (0, [1, 1])


@pytest.mark.parametrize(
    ("changes", "tasks"),
    [
        ({"planted": []}, ["graded"]),
        ({}, ["graded", "binary", "senses"]),
        ({"tasks": "binary"}, ["graded", "binary"]),
        ({"planted": [], "change": {"measure": "jsd_ward"}}, ["graded", "senses"]),
    ],
)
def test_a_cell_has_the_tasks_that_are_asked_for_or_can_be_scored(tmp_path, changes, tasks):
    first, *others = small_project(tmp_path, models={"svd": SWEEP}, **changes).plan().tasks.values()
    assert (len(first), others) == (3, [tasks] * 7)


def test_any_key_of_any_kind_can_be_swept(tmp_path, tiny_bert):
    sweep = {"layers": [1, [1, 2]], "adapt": {"steps": [1, 2]}, "seed": [0, 1]}
    models = {"svd": SVD, "bert": BERT | {"sweep": sweep}}
    plan = small_project(tmp_path, models=models, primary="bert").plan()
    assert plan.config.primary == "bert[layers=1 adapt.steps=1 seed=0]"
    cell = plan.config.models["bert[layers=1+2 adapt.steps=2 seed=1]"]
    assert (cell.layers, cell.adapt.steps, cell.seed) == ([1, 2], 2, 1)
    assert list(map(len, plan.encoders.values())) == [2] * 4


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"window": [2, 5]}, r'write "sweep: \{window: \[2, 5\]\}"'),
        ({"sweep": {"windows": [2]}}, 'Did you mean "window"'),
        ({"sweep": {"window": [2, 0]}}, r"svd\[window=0\].window"),
        ({"sweep": {"window": [2, 2]}}, "each once"),
        ({"sweep": [2]}, "give keys with their values"),
        ({"sweep": {key: [*range(1, 31)] for key in ("window", "seed")}}, "900 models"),
    ],
)
def test_a_faulty_sweep_is_named(tmp_path, model, message):
    with pytest.raises(InputError, match=message):
        small_project(tmp_path, models={"svd": SVD | model}).plan()
