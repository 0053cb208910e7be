"""The user's table of senses, from reading it to every result."""

import pandas as pd
import pytest
from openpyxl import load_workbook
from projects import BERT, HOSTILE, SVD, documents, small_project, write_csv, write_files

import sensedrift
from sensedrift.config.sources import Target
from sensedrift.errors import InputError
from sensedrift.senses.corrections.examples import as_use
from sensedrift.senses.corrections.joining import in_force
from sensedrift.senses.corrections.labels import DECIDING, Act, Label
from sensedrift.text.language.text import Language

PLAIN = {"models": {"svd": SVD}, "planted": [], "gold": {}, "uses_per_period": 15}
EXPORT = "target,sense,use_id,model_sense,sense_name,source\n"


def labels_in(folder, *tables):
    names = [f"t{number}.csv" for number in range(len(tables))]
    write_files(folder, dict(zip(names, tables, strict=True)))
    plan = small_project(folder, **PLAIN, senses=names).plan()
    warnings, found = list(plan.warnings), {}
    for target, labels in plan.labels.items():
        holding = in_force(labels, set(), target, warnings)
        found[target] = [label[1:3] for label in holding if label.act in DECIDING]
    return found, " ".join(warnings)


@pytest.mark.parametrize(
    "table",
    [
        "target,sense,use_id\nplant,herb,a#1\nplant,herb,a#2\nplant,exclude,a#3\n",
        "My senses\n\nUse ID;Notes;SENSE;Target\na#1;x; herb ;Plant\n;;;\n"
        "a#2;;Herb;plant\na#3;;Exclude;plant",
        EXPORT + "plant,herb,a#1,0,,model\nplant,0.0,a#0,0,,model\nplant,,a#9,1,,model\n"
        "plant,1,a#2,1,herb,user\nplant,1,a#8,1,herb,model\nplant,exclude,a#3,1,herb,model\n",
    ],
)
def test_a_table_says_the_same_however_it_is_saved(tmp_path, table):
    expected = [("herb", "a#1"), ("herb", "a#2"), ("", "a#3")]
    labels, warnings = labels_in(tmp_path, table)
    assert (list(labels), sorted(labels["plant"]), warnings) == (["plant"], sorted(expected), "")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            "target,sense,use_id\n\nplnt,a,x\n",
            'row 3: "plnt" is not among the words that are studied',
        ),
        ("target,sense,use_id\n,a,x\n,a,y\n", "rows 2, 3: not used, for want of a target"),
        ("target,sense,use_id\nplant,a,\n", "row 2: not used, for want of a use_id"),
        ("target,sense,example\nplant,,A plant\n", "row 2: not used, for want of a sense"),
        ("target,sense,example\nplant,exclude,A plant\n", '"exclude" needs a use_id'),
        ("target,sense,use_id,sense_act\nplant,a,x,name\n", "a sense_act is one of label, rename"),
        ("target,sense,use_id,sense_act\nplant,a,,rename\n", "for want of a use_id"),
        (EXPORT + "plant,0,a,0,,model\n", "labels no target"),
    ],
)
def test_a_row_that_is_not_used_is_named(tmp_path, table, message):
    labels, warnings = labels_in(tmp_path, table)
    assert not labels
    assert message in warnings


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            "target,sense,use_id\nplant,a,x\nplant,b,x\n",
            "row 3: this use_id has another sense in t0.csv, row 2",
        ),
        (
            "target,sense,sentence\nplant,a,x\n",
            "no column is called use_id or example or definition",
        ),
        ("target,sense,use_id,act_version\nplant,a,x,2\n", "a newer sensedrift wrote it"),
        ("word,sense,use_id\nplant,a,x\n", "no column is called target"),
        ("target,sense,use_id\n" + "".join(f"plant,s{n},{n}\n" for n in range(101)), "101 senses"),
    ],
)
def test_an_ambiguous_table_is_refused(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        labels_in(tmp_path, table)


def test_a_number_that_stands_for_no_sense_of_the_export_is_pointed_out(tmp_path):
    assert (
        "row 2: no other row has that number" in labels_in(tmp_path, EXPORT + "plant,0,a,1,,\n")[1]
    )
    table = "target,sense,use_id,subsense\nplant,0,a,\n"
    assert "every row counts as your label" in labels_in(tmp_path, table)[1]


def test_a_later_table_counts_and_the_uses_in_dispute_are_named(tmp_path):
    tables = (f"target,sense,use_id\nplant,{sense},x\nplant,c,y\n" for sense in "ab")
    labels, warnings = labels_in(tmp_path, *tables)
    assert {text: sense for sense, text in labels["plant"]} == {"x": "b", "y": "c"}
    assert ("a", "x") not in labels["plant"]
    assert warnings == (
        't0.csv, row 2 and t1.csv, row 2 disagree about "plant" in 1 case, and t1.csv counts. '
        'x: "a" or "b".'
    )


SAVED = "target,sense_act,sense,use_id,act_id,act_to,act_name,act_table\n"
MINE, THEIRS = "plant,move,a,x,a1,k1,a,\n", "plant,move,b,x,a2,k2,b,\n"


@pytest.mark.parametrize(("second", "disputed"), [(MINE + THEIRS, False), (THEIRS, True)])
def test_a_page_that_knew_a_decision_corrects_it_and_one_that_did_not_disputes_it(
    tmp_path, second, disputed
):
    labels, warnings = labels_in(tmp_path, SAVED + MINE, SAVED + second)
    assert labels["plant"] == [("a", "x"), ("b", "x")]
    assert ("disagree" in warnings) == disputed


def test_a_pages_copy_of_a_table_counts_only_without_that_table(tmp_path):
    copy = SAVED + "plant,label,old,x,t1,,,t1.csv\n"
    assert labels_in(tmp_path, copy)[0] == {"plant": [("old", "x")]}
    edited = labels_in(tmp_path, copy, "target,sense,use_id\nplant,new,y\n")
    assert edited == ({"plant": [("new", "y")]}, "")


def test_filling_a_name_down_a_whole_sense_is_pointed_out(tmp_path):
    table = EXPORT + "".join(f"plant,herb,a#{n},0,,model\n" for n in range(20))
    assert "write the name under sense_name instead" in labels_in(tmp_path, table)[1]


@pytest.mark.parametrize(
    ("text", "span"),
    [("Two Plants grew.", (4, 10)), ("They plant a [plant] here.", (13, 18)), ("A [tree].", None)],
)
def test_the_word_is_found_in_an_example(text, span):
    use = as_use(Label(Act.EXAMPLE, "a", text), Target(name="plant"), Language("en"))
    assert (use and use.token[1:]) == span


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    project = small_project(tmp_path_factory.mktemp("own") / "p", **PLAIN)
    project.config |= {"models": {"svd": SVD, "bert": BERT}, "occurrences": {"model": "bert"}}
    rows = documents()
    rows.append({"year": 1700, "text": "A steel plant with coal and an engine.", "genre": "news"})
    write_csv(project.folder / "texts.csv", rows)
    project.run().call(program=["sensedrift", "export"])
    return project


def edited(plain, folder, edit):
    """A run on the export, after `edit` has given some of its rows of *plant* a new sense."""
    project = plain.copy(folder, senses="uses.xlsx")
    rows = pd.read_excel(folder / "uses.xlsx", engine="calamine").query("target == 'plant'")
    book = load_workbook(folder / "uses.xlsx")
    for row, sense in edit(rows).items():
        cell = book.active.cell(row + 2, 1 + list(rows).index("sense"), sense)
        cell.data_type = "s" if isinstance(sense, str) else "n"
    book.save(folder / "uses.xlsx")
    return project.run(), rows


def first(rows, query, count=1):
    return rows.query(query).index[:count]


def senses_of(project):
    return project.table("senses").query("target == 'plant'")


def test_labels_name_the_senses_without_a_model_and_survive_another_sample(plain, tmp_path):
    names = {"early": HOSTILE, "late": "=works"}
    project, _ = edited(
        plain,
        tmp_path / "p",
        lambda rows: {first(rows, f"sampled == 1 and period == '{p}'")[0]: names[p] for p in names},
    )
    assert project.computed == dict.fromkeys(
        ["label_uses", "follow", "assess", "describe", "count", "score", "present"], 1
    )
    ranked, before = (own.table("ranking") for own in (project, plain))
    assert ranked[["target", "score", "changed"]].equals(before[["target", "score", "changed"]])
    run = sensedrift.load(project.folder)
    for uses in (run.uses("plant"), run.table("senses").query("target == 'plant'")):
        assert uses["sense_name"].tolist() == uses["period"].map(names).tolist()
        assert (uses["source"] == "user").sum() == 2
    for table in ("sense_names", "shares", "collocates", "frequencies", "attestations"):
        assert set(run.table(table)["sense_name"].dropna()) == set(names.values())
        assert b"\t=works" not in project.tables[f"{table}.tsv"]
    (page,) = (project.folder / "results/report/words").glob("plant*")
    assert "<img" not in page.read_text()
    assert (
        "(=works): 0 in early, 15 in late"
        in project.call(program=["sensedrift", "show", "plant"]).stdout
    )

    project.call(program=["sensedrift", "export", "-o", "again.csv"])
    project.config |= {"senses": "again.csv", "seed": 7, "uses_per_period": 6}
    assert "Warning: again" not in project.run().output
    uses = sensedrift.load(project.folder).uses("plant")
    assert uses["sense_name"].tolist() == uses["period"].map(names).tolist()
    assert (uses["source"] == "user").sum() == 2


def test_one_name_merges_two_senses(plain, tmp_path):
    def edit(rows):
        return {row: "any" for p in ("early", "late") for row in first(rows, f"period == '{p}'", 3)}

    project, _ = edited(plain, tmp_path / "p", edit)
    assert senses_of(project)[["sense", "sense_name"]].drop_duplicates().values.tolist() == [
        [0, "any"]
    ]


def test_another_senses_number_moves_one_use_there(plain, tmp_path):
    def edit(rows):
        return {first(rows, "sampled == 1 and sense == 0")[0]: 1}

    project, _ = edited(plain, tmp_path / "p", edit)
    uses = senses_of(project)
    assert uses["sense"].value_counts().to_dict() == {0: 16, 1: 14}
    assert uses.loc[uses["source"] == "user", "sense"].tolist() == [0]
    assert uses["sense_name"].isna().all()
    assert "embed" not in project.computed

    project.call(program=["sensedrift", "export", "-o", "second.csv"])
    second = pd.read_csv(project.folder / "second.csv", dtype=str)
    second.loc[
        first(second, "target == 'plant' and sense == '0' and source == 'model'"), "sense"
    ] = "a"
    second.to_csv(project.folder / "second.csv", index=False)
    moved = uses.loc[uses["source"] == "user", "use_id"]
    for senses, seed in (["uses.xlsx", "second.csv"], 0), ("second.csv", 3):
        project.config |= {"senses": senses, "seed": seed, "uses_per_period": 15 - 3 * seed}
        uses = senses_of(project.run()).set_index("use_id")
        assert uses["sense_name"][moved].tolist() == ["a"]
        assert uses.drop(moved).groupby("period")["sense_name"].nunique(dropna=False).max() == 1

    del project.config["senses"]
    assert sensedrift.load(project.run().folder).uses("plant")["source"].eq("model").all()


def test_a_picked_use_is_shown_and_not_tested_and_an_excluded_one_is_neither(plain, tmp_path):
    def edit(rows):
        gone = dict.fromkeys(first(rows, "sampled == 1 and period == 'early'", 2), "exclude")
        return gone | {first(rows, "year == 1700")[0]: "works"}

    project, rows = edited(plain, tmp_path / "p", edit)
    gone, run = rows["use_id"][list(edit(rows))[:2]], sensedrift.load(project.folder)
    row = project.table("ranking").set_index("target").loc["plant"]
    assert (row["n_a"], row["n_b"], row["note"]) == (13, 15, "excluded uses: 2")
    assert "Uses that you excluded: 2." in project.output
    assert project.table("shares").query("target == 'plant'")["uses"].sum() == 28
    for uses in (senses_of(project), run.uses("plant"), run.occurrences("plant")):
        assert not uses["use_id"].isin(gone).any()
        assert uses.query("year == 1700")[["sense_name", "source"]].values.tolist() == [
            ["works", "user"]
        ]
    assert len(run.vectors("plant")) == len(run.uses("plant")) == 29
    assert run.gold("plant")["use_id"].tolist() == run.uses("plant")["use_id"].tolist()
    earliest = project.table("attestations").query("sense_name == 'works' and kind == 'first'")
    assert earliest[["year", "confidence"]].values[0].tolist() == [1700, 1]
    assert (
        "A steel [plant] with coal" in project.call(program=["sensedrift", "show", "plant"]).stdout
    )


def test_a_dictionary_reads_only_its_new_text_and_names_what_matches_nothing(plain, tmp_path):
    project = plain.copy(tmp_path / "p", senses="mine.tsv")
    rows = [
        "target\tsense\texample\tdefinition\tuse_id",
        "plant\therb\tA green plant with leaf and root in the soil.",
        "plant\tschool\t\ta pupil who reads a book for an exam in class",
        "plant\therb\tA tree.",
        "plant\therb\t\t\tnowhere#3",
    ]
    write_files(project.folder, {"mine.tsv": "\n".join(rows)})
    for output in (project.call(program=["sensedrift", "check"]).stdout, project.run().output):
        assert 'mine.tsv, row 4: the example does not hold "plant"' in output
        assert 'mine.tsv, row 5: "plant" has no use with the id "nowhere#3"' in output
    assert project.computed["embed"] == 2
    senses = project.table("sense_names").query("target == 'plant'").fillna({"sense_name": ""})
    assert dict(senses[["sense_name", "uses"]].values) == {"herb": 15, "": 15, "school": 0}
    assert set(senses_of(project).query("sense_name == 'herb'")["period"]) == {"early"}
    write_files(project.folder, {"mine.tsv": "\n".join(rows[:2]).replace("herb", "growth")})
    assert not {"embed", "context_sums"} & project.run().computed.keys()


def test_a_table_that_each_run_writes_anew_is_refused(plain, tmp_path):
    with pytest.raises(InputError, match="Edit and name a copy"):
        plain.copy(tmp_path / "p", senses="results/senses.tsv").plan()


def test_the_numbers_of_two_exports_are_not_mixed_up(tmp_path):
    tables = [f"{EXPORT}plant,x,a,{a},,model\nplant,{b},b,{b},,model\n" for a, b in ("01", "10")]
    write_files(tmp_path, dict(zip(["0.csv", "1.csv"], tables, strict=True)))
    labels = small_project(tmp_path, **PLAIN, senses=["0.csv", "1.csv"]).plan().labels["plant"]
    assert len({label.goal for label in labels if label.act == Act.TYPICAL}) == 4


def test_in_a_later_export_alone_retyping_the_decided_rows_renames_their_sense(plain, tmp_path):
    project, _ = edited(plain, tmp_path / "p", lambda rows: {first(rows, "sampled == 1")[0]: "a"})
    named = senses_of(project)["sense_name"].eq("a").tolist()
    project.call(program=["sensedrift", "export", "-o", "second.csv"])
    second = pd.read_csv(project.folder / "second.csv", dtype=str)
    second.loc[second["source"] == "user", "sense"] = "b"
    second.to_csv(project.folder / "second.csv", index=False)
    project.config["senses"] = "second.csv"
    names = senses_of(project.run())["sense_name"]
    assert (names.eq("b").tolist(), set(names.dropna())) == (named, {"b"})
