"""Correcting senses on a word's page, and what the next run makes of it."""

import json
import random
import re

import pandas as pd
import pytest
from browsing import DESKTOP, PHONE, audit, opened, page_of
from editing import Editor, plant_project, write_corpus
from projects import write_csv

import sensedrift


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return plant_project(
        tmp_path_factory.mktemp("editor") / "p", occurrences={"model": "svd"}
    ).run()


def occurrences(project):
    return sensedrift.load(project.folder).occurrences("plant").set_index("text")


def groups(senses):
    return {frozenset(rows) for rows in senses.groupby(senses).groups.values()}


def assert_run_gives(shown, project, names):
    """All that the page showed, but for the senses of the uses that it left open."""
    uses, shown = occurrences(project), shown[shown["sense"] != "excluded"]
    assert set(uses.index) == set(shown.index)
    assert set(uses.query("source == 'user'").index) == set(shown.query("decided").index)
    fixed = shown.loc[~shown["open"], "sense"]
    assert groups(uses.loc[fixed.index, "sense"]) == groups(fixed)
    named = uses.loc[fixed.index, "sense_name"].dropna()
    assert named.to_dict() == fixed[fixed.isin(names)].to_dict()


def act_at_random(editor, rng, name):
    lines, count = editor.lines, len(editor.senses)
    sense = rng.choice(sorted(set(lines["sense"]) - {"excluded"}))
    members = sorted(lines.index[lines["sense"] == sense])
    texts = rng.sample(members, min(len(members), rng.randint(1, 3)))
    match rng.choice(["rename", "rename", "merge", "split", "move", "exclude", "undo"]):
        case "rename":
            editor.rename(rng.randrange(count), name)
        case "merge" if count > 3:
            editor.merge(*rng.sample(range(count), 2))
        case "split":
            editor.move(texts, name)
            assert set(editor.lines.query("open").index) <= {*members, *lines.query("open").index}
        case "move":
            editor.move(texts, rng.randrange(count))
        case "undo" if editor.page.is_enabled("#undo"):
            editor.page.evaluate("acts.open = true")
            rng.choice(editor.page.locator("#acts button").all()).click()
        case _:
            editor.exclude(texts)


@pytest.mark.parametrize("seed", [0, 2])
def test_random_rounds_give_what_the_page_showed_through_edits_of_the_corpus(study, tmp_path, seed):
    project, rng = study.copy(tmp_path / "p"), random.Random(seed)
    names = [f"{name}{n}" for n in range(5) for name in ("2.", "Nation’s ", '=my "one", <b>', "a")]
    with opened(page_of(project, "plant")) as page:
        editor, start = Editor(page), occurrences(project)["sense"]
        assert (start.nunique(), start.index.is_unique) == (4, True)
        for turn in range(4):
            for name in names[4 * turn : 4 * turn + 4]:
                act_at_random(editor, rng, name)
            shown = editor.lines
            editor.save(project)
            if turn == 2:  # Every id shifts, and so does the sample.
                write_corpus(project.folder, "A heading\n\n")
            editor.rerun(project)
            if turn == 2:  # What followed a split may differ in another sample.
                shown["open"] |= ~shown["decided"] & shown.index.isin(divided(project, start))
            assert_run_gives(shown, project, names)
            assert_run_gives(editor.lines, project, names)
            assert not editor.lines["open"].any()
        while page.is_enabled("#undo"):
            page.click("#undo")
        editor.save(project)
        editor.rerun(project)
        uses = occurrences(project)
        assert groups(uses["sense"]) == groups(start)
        assert uses["sense_name"].isna().all()


def divided(project, start):
    """The sentences of the model's senses that a split has taken from."""
    rows = pd.concat(map(pd.read_csv, project.folder.glob("mine/*"))).query("sense_act == 'split'")
    return start.index[start.isin(start[rows["left"] + rows["word"] + rows["right"]])]


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_what_was_saved_and_run_can_be_taken_back(study, tmp_path, width):
    project = study.copy(tmp_path / "p")
    with opened(page_of(project, "plant"), width) as page:
        editor, uses = Editor(page), occurrences(project)
        gone = [uses.index[uses["sampled"] == flag][0] for flag in (True, False)]
        editor.rename(0, "contest")
        editor.exclude(gone)
        editor.save(project)
        editor.rerun(project)
        assert set(editor.lines.query("sense == 'excluded'").index) == set(gone)
        editor.tick(gone[1:])
        assert page.locator("#bar").bounding_box()["height"] < 800 / 8
        page.click("#release")
        editor.rename(editor.senses.index("contest"), "Contest")
        editor.save(project)
        editor.rerun(project)
        after = occurrences(project)
        assert after["sense"].index.tolist() == uses.index.drop(gone[0]).tolist()
        assert (set(after["sense_name"].dropna()), set(after["source"])) == ({"Contest"}, {"model"})
        assert "You decided 0 of its uses, and none followed." in page.inner_text(".effect")
    audit(page_of(project, "plant"))


def test_a_slip_changes_nothing_else(study):
    with opened(page_of(study, "plant")) as page:
        editor = Editor(page)
        page.fill("#rename input", "one")
        page.dblclick("#rename button")
        for name, answer in ("One", "use Merge"), ("exclude", "another name"):
            editor.rename(1, name)
            assert answer in editor.said
        page.select_option("#merge [name=sense]", index=2)
        page.select_option("#merge [name=into]", index=3)
        page.dblclick("#merge button")
        assert (len(senses := editor.senses), senses[0]) == (3, "one")

        page.click("#discard")
        assert "the 2 corrections" in page.inner_text("#asking")
        page.click("#keep")
        assert editor.senses == senses
        page.click("#discard")
        page.click("#really")
        assert len(editor.senses) == 4
        page.click("#undo")
        assert editor.senses == senses


def test_undo_leaves_the_work_of_another_tab(study):
    with opened(page_of(study, "plant")) as page:
        (other := page.context.new_page()).goto(page.url)
        first, second = Editor(page), Editor(other)
        first.rename(0, "one")
        other.wait_for_selector("#rename option:has-text('one')", state="attached")
        second.rename(1, "two")
        page.wait_for_selector("#rename option:has-text('two')", state="attached")
        page.click("#undo")
        page.reload()
        assert {"one", "two"} & set(Editor(page).senses) == {"two"}


def test_ticks_outlast_a_search_and_the_keyboard_moves_them(study):
    with opened(page_of(study, "plant")) as page:
        editor = Editor(page)
        texts = editor.lines.index[:2].tolist()
        page.locator("#lines input").first.focus()
        for key in "Space", "ArrowDown", "Space":
            page.keyboard.press(key)
        page.fill("[name=text]", texts[1])
        assert page.inner_text("#ticked") == "2 ticked, 1 of them outside this search"
        page.focus("#lines input")
        for key in "Enter", "ArrowDown", "Tab", "Tab", "Enter":
            page.keyboard.press(key)
        assert page.evaluate("lines.contains(document.activeElement)")
        page.click("#clear")
        assert editor.lines.query("decided")["sense"].to_dict() == dict.fromkeys(
            texts, editor.senses[0]
        )


def test_what_a_page_of_release_0_2_left_in_the_browser_is_kept(study, tmp_path):
    project = study.copy(tmp_path / "p")
    uses = occurrences(project).query("sampled")
    names = uses["sense"].map({0: "it’s", 1: "it’s", 2: "mixed"}).dropna().astype(object)
    names[names.index[names == "mixed"][:2]] = ["odd", None]
    stored = json.dumps(list(zip(uses["use_id"][names.index], names, strict=True)))
    with opened(page_of(project, "plant")) as page:
        page.evaluate("(text) => localStorage[`sensedrift ${location.pathname}`] = text", stored)
        page.reload()
        page.reload()
        editor = Editor(page)
        assert editor.lines["sense"][names.index].tolist() == names.fillna("excluded").tolist()
        editor.save(project)
        editor.rerun(project)
    after = occurrences(project).query("sampled")
    assert after["sense_name"].dropna().to_dict() == names.dropna().to_dict()
    assert after.query("source == 'user'")["sense_name"].tolist() == ["odd"]


def test_a_page_an_export_and_a_typed_table_go_on_from_each_other(study, tmp_path):
    project = study.copy(tmp_path / "p")
    start = occurrences(project)
    first = start.query("sampled").reset_index().groupby("sense").first()
    rows = [{"target": "plant", "sense": "typed", "use_id": first["use_id"][0]}]
    rows.append({"target": "plant", "sense": "exclude", "use_id": first["use_id"][3]})
    (project.folder / "mine").mkdir()
    write_csv(project.folder / "mine/z.csv", rows)
    project.config["senses"] = "mine"
    with opened(page_of(project.run(), "plant")) as page:
        editor = Editor(page)
        editor.rename(editor.senses.index("typed"), "paged")
        editor.tick([first["text"][3]])
        page.click("#release")
        editor.save(project)
        editor.rerun(project)

        project.call(program=["sensedrift", "export", "-o", "mine/a.csv"])
        export = pd.read_csv(project.folder / "mine/a.csv", dtype=str)
        export.loc[export["use_id"].isin(first["use_id"][[1, 2]]), "sense_name"] = "exported"
        export.to_csv(project.folder / "mine/a.csv", index=False)
        editor.rename(editor.senses.index("paged"), "again")
        editor.save(project)
        editor.rerun(project)
    after = occurrences(project)
    expected = start["sense"].map({0: "again", 1: "exported", 2: "exported"}).dropna()
    assert after["sense_name"].dropna().to_dict() == expected.to_dict()
    assert (len(after), after.index[after["source"] == "user"].tolist()) == (48, [first["text"][0]])
    (warning,) = project.record["unmatched"]
    assert 'about a name, "again" or "paged", and "again" counts' in warning
    assert re.search(r"plant +again +0 +1 +\d+ +0 +12 +0", project.output)
    assert "Our own senses in" in (project.folder / "results/report/index.html").read_text()


def test_bare_ids_from_release_0_2_go_by_what_they_meant_then(study, tmp_path):
    project = study.copy(tmp_path / "p")
    record = project.record
    record["versions"]["sensedrift"] = "0.2.0"
    (project.folder / "results/run.json").write_text(json.dumps(record))
    uses = occurrences(project)
    uses = uses[uses["use_id"].str.endswith("#23")]  # Each id will be the sentence's before it.
    stored = json.dumps([[use, "kept"] for use in uses["use_id"]])
    write_corpus(project.folder, "This heading has as many tokens as a whole sentence\n\n")
    with opened(page_of(project.run(), "plant")) as page:
        page.evaluate("(text) => localStorage[`sensedrift ${location.pathname}`] = text", stored)
        page.reload()
        editor = Editor(page)
        assert not editor.lines["decided"].any()
        assert "cannot show 1 correction" in page.inner_text("#pending")
        editor.save(project)
        editor.rerun(project)
        assert set(editor.lines.query("sense == 'kept' and decided").index) == set(uses.index)


def test_sorted_rows_and_a_lone_export_move_nothing_else(study, tmp_path):
    project = study.copy(tmp_path / "p")
    with opened(page_of(project, "plant")) as page:
        editor = Editor(page)
        odd = occurrences(project).query("sampled and sense == 2").index[:2]
        editor.tick(odd)
        page.select_option("#move select", "new")
        page.uncheck("#move [name=follow]")
        page.fill("#move [name=called]", "odd")
        page.keyboard.press("Enter")
        for name in "zeta", "alpha":
            editor.rename(0, name)
        shown = editor.lines
        editor.save(project)
    table = pd.read_csv(file := project.folder / "mine/00.csv", dtype=str)
    table.sort_values(["sense", "use_id"]).to_csv(file, index=False)
    assert_run_gives(shown, project.run(), ["odd", "alpha"])
    project.call(program=["sensedrift", "export", "-o", "alone.csv"])
    project.config["senses"] = "alone.csv"
    assert_run_gives(shown, project.run(), ["odd", "alpha"])
    assert not project.record["unmatched"]

    export = pd.read_csv(project.folder / "alone.csv", dtype=str)
    row = export.index[export["sense_name"] == "alpha"][0]
    export.loc[row, "sense"] = export.loc[export["sense_name"] == "odd", "sense"].iloc[0]
    export.to_csv(project.folder / "alone.csv", index=False)
    uses = occurrences(project.run()).query("sense_name == 'odd'")
    assert set(uses.index) == {*odd, "".join(export.loc[row, ["left", "word", "right"]])}
