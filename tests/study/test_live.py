"""An open study computes what a run would, under the same keys, and saves to ordinary files."""

from unittest.mock import Mock

import pandas as pd
import pytest
from projects import (
    BERT,
    HOSTILE,
    SVD,
    W2V,
    Project,
    documents,
    small_project,
    write_csv,
    write_files,
    write_wug,
)

import sensedrift
from sensedrift.store.tsv import write_tsv
from sensedrift.study.lock import lock


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live") / "project"
    return small_project(folder, models={"svd": SVD}).run()


def as_written(table, folder):
    write_tsv([table], folder / "written.tsv")
    return (folder / "written.tsv").read_bytes()


MANY = {
    "ri": {"kind": "random_indexing", "dimensions": 20},
    "w2v": W2V,
    "op": {"kind": "procrustes", "dimensions": 8},
    "both": {"kind": "concatenation", "parts": ["ri", "w2v"]},
}
STUDIES = {
    "occurrences": {
        "models": {"bert": BERT | {"standardize": True}, "svd": SVD},
        "occurrences": {"model": "svd"},
    },
    "other models": {
        "models": MANY,
        "primary": "w2v",
        "random_words": 12,
        "change": {"measure": "jsd_ward"},
    },
    "discovery": {
        "models": {"svd": SVD},
        "targets": "discover",
        "discovery": {"count": 2, "min_uses": 4},
    },
}


@pytest.mark.parametrize("settings", STUDIES)
def test_a_run_after_its_edits_computes_nothing_and_has_its_ranking(tmp_path, settings):
    project = small_project(tmp_path, **STUDIES[settings])
    project.set("compute.shards", 2 if settings == "discovery" else 1)
    ids = (study := sensedrift.open(project.save())).add("hammer").uses["use_id"]
    uses = study.label("Hammer", {ids[0]: "tool", ids[1]: "tool", ids[2]: "exclude"}).uses
    ranking = study.ranking
    assert project.run().computed == {}
    assert as_written(ranking, tmp_path) == project.tables["ranking.tsv"]
    pd.testing.assert_frame_equal(uses, sensedrift.load(tmp_path).uses("hammer"))
    assert uses.loc[:1, ["sense_name", "source"]].to_numpy().tolist() == [["tool", "user"]] * 2


def test_it_takes_a_runs_words_unread_and_computes_a_new_one_alone(base, tmp_path, monkeypatch):
    project = base.copy(tmp_path / "p").run()
    study, entries = sensedrift.open(project.folder), []
    find = sensedrift.store.store.Store.entry
    monkeypatch.setattr(
        "sensedrift.store.store.Store.entry",
        lambda store, kind, name, *rest: (
            entries.append(name.target) or find(store, kind, name, *rest)
        ),
    )
    assert as_written(study.ranking, tmp_path) == base.tables["ranking.tsv"]
    assert not entries
    study.add("hammer")
    assert len(study.ranking) == 5 and set(entries) == {"hammer"}
    assert project.tables == base.tables and sensedrift.load(project.folder).targets


def test_it_notices_edited_files_a_run_and_a_cleaned_cache(base, tmp_path):
    project = base.copy(tmp_path / "p").run()
    study = sensedrift.open(project.folder)
    held = study.word("plant")
    project.config |= {"uses_per_period": 7, "targets": ["plant", "hammer"]}
    assert project.run() and len(held.uses) == 40
    project.call(program=["sensedrift", "clean"])
    assert (study.targets, len(study.word("plant").uses)) == (["hammer", "plant"], 14)
    study.add("tree")
    for file in project.folder.glob("results/cache/describe/*.parquet"):
        file.unlink()
    assert len(study.word("tree").uses) == 14
    with lock(project.folder), pytest.raises(sensedrift.InputError, match="another run is using"):
        study.add("river")
    assert "river" not in study.targets


def test_a_label_is_replaced_and_taken_back_and_other_tables_stay(base, tmp_path):
    project = base.copy(tmp_path / "p", senses="mine.csv")
    mine = {"mine.csv": "target,sense,use_id\n"}
    study = sensedrift.open(write_files(project.save().parent, mine))
    before = study.word("plant").uses
    first = before["use_id"][0]
    for name in "=weed", HOSTILE:
        word = study.label("plant", {first: name}, act="move")
        assert word.uses.loc[word.uses["sense_name"].notna(), "sense_name"].tolist() == [name]
    assert "<img" not in word._repr_html_() and "&lt;img" in word._repr_html_()
    assert word.senses[["early", "late"]].sum().tolist() == [20, 20]
    pd.testing.assert_frame_equal(study.label("plant", {first: None}).uses, before)
    assert all((project.folder / name).read_text() == text for name, text in mine.items())


def test_each_act_holds_after_those_before_it(base, tmp_path, caplog):
    study = sensedrift.open(base.copy(tmp_path / "p").folder)
    uses = study.word("plant").uses.groupby("period")["use_id"]
    (a, b, c, *_), (late, *_) = (list(uses.get_group(period)) for period in ("early", "late"))

    def sizes(senses, act="label"):
        named = study.label("plant", senses, act=act).senses.dropna(subset="sense_name")
        return dict(zip(named["sense_name"], named["uses"], strict=True))

    assert sizes({a: "typo"}) == {"typo": 20}
    assert sizes(pd.Series({a: "herb"})) == {"herb": 20}
    assert sizes({b: "weed", c: "weed"}, "move") == {"herb": 18, "weed": 2}
    assert sizes({b: "tare"}, "rename") == {"herb": 18, "tare": 2}
    assert sizes({b: "exclude"}) == {"herb": 18, "tare": 1}
    assert sizes({c: "works", late: "works"}, "merge") == {"herb": 18, "works": 21}
    assert sizes({b: "herb"}) == {"herb": 19, "works": 21}
    assert not caplog.messages


def test_a_label_is_taken_back_by_the_id_that_its_use_has_now(base, tmp_path):
    study = sensedrift.open(base.copy(tmp_path / "p").folder)
    study.label("plant", {(former := study.word("plant").uses["use_id"][0]): "x"}, act="move")
    rows = [row | {"text": f"A heading. {row['text']}"} for row in documents()]
    write_csv(tmp_path / "p/texts.csv", rows)
    (now,) = study.word("plant").uses.query("source == 'user'")["use_id"]
    assert now != former and study.label("plant", {now: None}).uses["sense_name"].isna().all()


def test_a_study_gets_its_first_word_once_and_none_that_was_interrupted(tmp_path, monkeypatch):
    study = sensedrift.open(
        small_project(tmp_path, models={"svd": SVD}, targets=[], planted=[]).save()
    )
    assert study.add("plant").name == study.add("Plant").name
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("sensedrift.study.steps.cluster.cluster", Mock(side_effect=KeyboardInterrupt))
        study.add("river")
    assert study.targets == ["plant"]


def test_rows_that_the_user_typed_among_its_labels_are_kept(base, tmp_path):
    study = sensedrift.open(base.copy(tmp_path / "p").folder)
    ids, file = study.word("plant").uses["use_id"], tmp_path / "p/config.senses.tsv"
    study.label("plant", {ids[0]: "a"})
    header, row = file.read_text().splitlines()
    cells = {"target": "plant", "sense": '"green" thing', "use_id": ids[1]}
    added = "\t".join(cells.get(column, "") for column in header.split("\t"))
    typed = f'{header}\tmy note\r\n{row}\tsee "x" too\t\r\n{added}'.encode()
    file.write_bytes(typed)
    names = study.label("plant", {ids[2]: "b"}).uses["sense_name"]
    assert 'see ""x"" too' in file.read_text() and list(names[:3]) == ["a", '"green" thing', "b"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda study, use: study.label("plant", {"nowhere#1": "a"}), "no use with the id"),
        (lambda study, use: study.label("plant", {use: 1}), "give its sense a name"),
        (lambda study, use: study.label("plant", {use: "a" * 200}), "can have 100 characters"),
        (lambda study, use: study.label("plant", {use: "a"}, act="splt"), 'mean "split"'),
        (lambda study, use: study.label("plant", {use: None}), "to take back"),
        (lambda study, use: study.remove("plnt"), 'mean "plant"'),
        (lambda study, use: study.add("hammer", cut=0.3), "has a cut"),
        (lambda study, use: study.add("plant", pos="noun"), "with other keys"),
        (lambda study, use: study.label("plant", {use: "1"}), "Numbers change"),
        (lambda study, use: study.label("plant", {use: "a"}, act="draw"), "none can draw"),
        (lambda study, use: study.label("plant", [use]), "give each use its sense"),
        (lambda study, use: study.add("plnat"), "has no use in the study"),
        (lambda study, use: study.add(" "), "cannot be empty"),
    ],
)
def test_a_refused_edit_changes_no_file(base, tmp_path, edit, message):
    study = sensedrift.open(folder := base.copy(tmp_path / "p").folder)
    use, files = study.word("plant").uses["use_id"][0], [f for f in folder.iterdir() if f.is_file()]
    before = [file.read_bytes() for file in files]
    with pytest.raises(sensedrift.InputError, match=message):
        edit(study, use)
    assert [file.read_bytes() for file in folder.iterdir() if file.is_file()] == before


def test_neither_the_config_nor_its_list_of_targets_is_rewritten(base, tmp_path):
    project = base.copy(tmp_path / "p", targets="words.csv")
    files = {"config.yaml": project.save().read_text(), "words.csv": "plant\nriver"}
    study = sensedrift.open(write_files(project.folder, files))
    study.add("hammer", forms=["hammer", "hammers"])
    study.remove("plant")
    assert all((project.folder / name).read_text() == text for name, text in files.items())
    assert study.targets == ["hammer", "river"]
    assert "config.words.tsv removes the config's plant" in project.run().output
    assert len(study.add("Plant", forms=["plants"]).uses) < 40
    study.remove("plant")
    assert len(study.add("Plant").uses) == 40
    assert study.targets == ["hammer", "plant", "river"]


@pytest.mark.parametrize(
    "text",
    [
        "target\tchange\nhammer\tadd\ntree\tremove\n",
        "\ufeffMy words\r\n\r\nChange;Target;note\r\n;hammer;mine\r\n;;\r\n REMOVE ;Tree;\r\n",
    ],
)
def test_the_table_of_words_may_be_typed(base, tmp_path, text):
    folder = write_files(base.copy(tmp_path / "p").folder, {"config.words.tsv": text})
    assert sensedrift.open(folder).targets == ["hammer", "plant", "river", "teacher"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("target\tchange\ntree\tremoev\n", 'row 2: unknown change "remoev".*"remove"'),
        ("target\ntrée\n".encode("cp1252"), r"Save it as UTF-8\.$"),
        ("target\tversion\ntree\t2\n", "row 2: a newer sensedrift wrote it"),
    ],
)
def test_a_row_of_words_that_is_not_understood_is_named(base, tmp_path, text, message):
    folder = write_files(base.copy(tmp_path / "p").folder, {"config.words.tsv": text})
    with pytest.raises(sensedrift.InputError, match=message):
        sensedrift.open(folder).word("plant")


def test_one_of_the_datas_own_targets_can_be_removed(tmp_path):
    write_wug(tmp_path / "graphs")
    project = Project(tmp_path, data={"format": "wug", "path": "graphs"}, models={"svd": SVD})
    (study := sensedrift.open(project.save())).remove("tree")
    assert study.targets == ["hammer_nn", "plant_nn", "river_nn", "teacher_nn"]
