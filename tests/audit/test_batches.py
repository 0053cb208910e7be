"""Batches go through a spreadsheet and back, and the study then has its audit."""

import re
from html import unescape
from zipfile import ZipFile

import pytest
from archiving import archive, decoded, in_folder, repeat
from auditing import batch, filled, named_project, rows_of, topic_of
from browsing import audit, page_of
from editing import write_corpus

import sensedrift
from sensedrift.audit.judgments import read_judgments
from sensedrift.errors import InputError
from sensedrift.text.files.sheets import Sheet

ITEM = "u0123456789abcdef"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = named_project(tmp_path_factory.mktemp("audit") / "p")
    project.config["judgments"] = [filled(batch(project, "Firstname", "--size", "24")).name]
    return project.run()


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path / "p")


def with_second(project):
    """The second annotator has 20 of the first's uses, and differs on three."""
    path = filled(
        batch(project, "Secondname", "--size", "20"),
        lambda n, topic: "?" if n == 3 else wrong(topic) if n < 3 else topic.upper(),
    )
    project.config["judgments"].append(path.name)
    return project.run()


def wrong(topic):
    return "water" if topic == "garden" else "garden"


def methods_of(project):
    return unescape((project.folder / "results/report/index.html").read_text("utf-8"))


def test_a_batch_tells_no_guess_no_date_and_nobodys_answer(project):
    first, second = (
        rows_of(path)
        for path in (project.folder / "Firstname.xlsx", batch(project, "B", "--size", "30"))
    )
    assert set(second["item"][:24]) == set(first["item"]) and second["item"].is_unique
    assert set(second["sense"]) == {""} and set(second["choices"]) == {
        "factory | garden | water | other | ?"
    }
    assert not re.search(r"\b1[89]\d\d\b|early|late|\.txt|Firstname", second.to_csv())


def test_a_whole_audit_gives_the_true_shares_whatever_the_guesses(project):
    study = sensedrift.open(project.folder)
    uses = study.word("plant").occurrences
    school = uses["use_id"][uses["text"].map(topic_of) == "school"]
    study.label("plant", {school.iloc[0]: "garden"}, act="merge")
    project.config["judgments"].append(filled(batch(project, "Firstname", name="rest.xlsx")).name)
    table = project.run().table("audit")
    assert table[["share", "ci_low", "ci_high"]].to_numpy() == pytest.approx(0.25)
    assert table.query("sense_name == 'garden'")["guessed"].tolist() == [12, 12]
    tokens = project.table("frequencies").query("sense == 0 and year < 1900")["tokens"].sum()
    assert table["per_million"][0] == pytest.approx(6e6 / tokens, 1e-5)
    garden = project.table("precision").set_index("sense_name").loc["garden"]
    assert (garden["precision"], garden["recall"]) == (0.5, 1)
    assert (
        "has decided every"
        in project.call(program=("sensedrift", "batch", "plant", "--annotator", "firstname")).stderr
    )


def test_judgments_fit_no_guess_and_corrections_of_the_judged_uses_hide_no_error(project):
    study, before = sensedrift.open(project.folder), project.tables
    filled(project.folder / "Firstname.xlsx", lambda _, topic: wrong(topic))
    changed = {name for name, table in project.run().tables.items() if table != before[name]}
    assert changed == {"audit.tsv", "precision.tsv"}
    assert set(project.computed) == {"audit", "present"}

    shares = project.table("audit").set_index(["sense_name", "period"])[
        ["guessed", "share", "ci_low"]
    ]
    rows, ids = (
        rows_of(project.folder / "Firstname.xlsx"),
        study.word("plant").occurrences.set_index("text")["use_id"],
    )
    moves = dict(zip(ids[rows["left"] + rows["word"] + rows["right"]], rows["sense"], strict=True))
    study.label(
        "plant",
        {use: "exclude" if n % 4 == 0 else to for n, (use, to) in enumerate(moves.items())},
        act="move",
    )
    after = project.run().table("audit").set_index(["sense_name", "period"])
    assert after.loc[shares.index, shares.columns].equals(shares)
    assert "24 had also been corrected by hand" in methods_of(project)


def test_a_hand_picked_use_waits_for_the_draw(project):
    rows = rows_of(filled(batch(project, "Firstname", name="rest.xlsx")))
    rows[-1:].to_csv(project.folder / "picked.csv", index=False)
    project.config["judgments"].append("picked.csv")
    before = project.tables["audit.tsv"]
    assert project.run().tables["audit.tsv"] == before
    assert "do not count yet" in project.output
    assert "once the draw reaches them: 1." in page_of(project, "plant").read_text("utf-8")


def test_a_disputed_use_is_undecided_until_its_ruling(project):
    (agreed,) = with_second(project).table("agreement").to_dict("records")
    assert [agreed[name] for name in ("annotators", "uses", "disputed", "ruled")] == [2, 19, 3, 0]
    assert agreed["ci_low"] < agreed["alpha"] < agreed["ci_high"] < 1
    assert project.table("audit").query("sense_name == 'garden'")["decided"].sum() == 21
    assert "had 24 uses, of which 3 stayed undecided" in methods_of(project)
    told = f'audit of "plant": 21. Alpha: {agreed["alpha"]:.2f}. Disagreements: 3. Rulings: 0.'
    assert told in project.output
    assert "Olofsson" in (project.folder / "results/report/references.bib").read_text("utf-8")
    audit(page_of(project, "plant"))

    rulings = batch(project, "Judge", "--rulings")
    assert (
        rows_of(rulings)["answers"].str.fullmatch(r"Firstname: \w+; Secondname: \w+").tolist()
        == [True] * 3
    )
    project.config["judgments"].append(filled(rulings, column="ruling").name)
    assert project.run().table("agreement").iloc[0].to_dict() == agreed | {"ruled": 3}
    assert project.table("audit").query("sense_name == 'garden'")["decided"].sum() == 24
    assert f"α = {agreed['alpha']:.2f}" in methods_of(project)


def test_answers_outlast_renaming_and_a_shifted_text_but_not_a_new_sense(project):
    study, shares = sensedrift.open(project.folder), project.table("audit")["share"]
    uses = study.word("plant").uses
    firsts = uses.groupby(uses["text"].map(topic_of))["use_id"].first()
    study.label("plant", {firsts["water"]: "river"}, act="rename")
    write_corpus(project.folder, heading="A new heading.\n\n")
    assert project.run().table("audit")["share"].equals(shares) and "Warning" not in project.output

    uses = study.word("plant").uses
    study.label(
        "plant",
        {uses["use_id"][uses["text"].map(topic_of) == "school"].iloc[0]: "school"},
        act="rename",
    )
    assert not len(project.run().table("audit"))
    assert re.search(r'Firstname.xlsx, rows 2, .*"school" was no choice then', project.output)


def test_a_mistyped_answer_is_named_and_counts_as_undecided(project):
    filled(project.folder / "Firstname.xlsx", lambda n, topic: topic if n else "gardn")
    assert 'row 2 ("plant"): undecided, because the answer is none of' in project.run().output
    assert project.table("audit").query("sense_name == 'garden'")["decided"].sum() == 23


def test_a_batch_whose_columns_were_sorted_apart_is_refused(project):
    rows = rows_of(project.folder / "Firstname.xlsx")
    rows.assign(item=sorted(rows["item"])).to_csv(project.folder / "sorted.csv", index=False)
    project.config["judgments"] = "sorted.csv"
    with pytest.raises(InputError, match="Sort only whole rows"):
        project.plan()


def test_a_period_without_a_decision_gets_no_estimate(project):
    filled(project.folder / "Firstname.xlsx", lambda n, topic: "" if n else topic)
    table = project.run().table("audit")
    assert table["share"].notna().equals(table["decided"] > 0) and table["decided"].sum() == 4


@pytest.mark.parametrize("options", [[], ["--with-text"]])
def test_an_archive_numbers_the_annotators_and_repeats_the_audit(project, tmp_path, options):
    with_second(project)
    filled(project.folder / "Firstname.xlsx", lambda n, topic: topic if n else "ask Secondname")
    project.config |= {
        "targets": ["plant", "steel"],
        "rivals": {"works": {"plant": "factory", "steel": "all"}},
    }
    tables, said = project.run().tables, project.output
    with ZipFile(file := archive(project, "a.zip", *options)) as packed:
        contents = {name: packed.read(name) for name in packed.namelist()}
    assert "Firstname.xlsx, row 2" in said
    assert not [
        name for name, text in decoded(file).items() if re.search("(First|Second)name", text)
    ]
    assert b"annotator 2" in next(
        c for name, c in contents.items() if name.endswith("judgments.tsv")
    )
    repeat(again := in_folder(tmp_path / "again"), file, project.folder / "texts")
    for name in "audit.tsv", "precision.tsv", "agreement.tsv", "rivals.tsv", "rival_tests.tsv":
        assert contents[f"results/{name}"] == tables[name] == again.tables[name]


@pytest.mark.parametrize(
    "text",
    [
        f"target,item,annotator,sense\nplant,{ITEM},A,garden\nplant,{ITEM},,",
        "My batch\n\nSENSE; Item ;Target;Annotator\n"
        f" garden ;{ITEM.upper()};plant;A\n;;;\n;{ITEM};plant;A",
    ],
)
def test_a_batch_is_read_as_people_save_it(tmp_path, text):
    (path := tmp_path / "b.csv").write_text(text)
    read = [judgment[:4] for judgment in read_judgments(Sheet(path, None, "judgments"), "b")]
    assert read == [("plant", ITEM, "A", "garden"), ("plant", ITEM, "A", "")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"target,item,sense\nplant,{ITEM},garden", "row 2: say who decided it"),
        (f"target,item,annotator\nplant,{ITEM},A", 'no column is called "sense"'),
        ("target,item,annotator,sense\nplant,,A,garden", "row 2: .* is no item of a batch"),
        (f"target,item,annotator,sense,version\nplant,{ITEM},A,x,2", "a newer sensedrift"),
    ],
)
def test_a_damaged_batch_is_refused_with_its_cause(tmp_path, text, message):
    (path := tmp_path / "b.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_judgments(Sheet(path, None, "judgments"), "b")
