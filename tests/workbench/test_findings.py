"""An audit, a second annotator, rivals and figures, as a user does them in the workbench."""

import pandas as pd
import pytest
from auditing import filled, named_project, topic_of
from browsing import DESKTOP, PHONE, audit_page, opened
from playwright.sync_api import expect
from projects import HOSTILE
from serving import served

from sensedrift.store.tsv import read_tsv

expect.set_options(timeout=60_000)
KEYS = {"factory": "1", "garden": "2", "water": "3", "school": "x"}


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    return named_project(tmp_path_factory.mktemp("findings") / "p")


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def decide(page, count):
    for number in range(1, count + 1):
        page.keyboard.press(KEYS[topic_of(page.text_content("#reviewing .sentence"))])
        expect(page.locator("#reviewing [role=status]")).to_contain_text(f"Decided now: {number}.")


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_two_annotators_audit_a_word_and_a_run_gives_the_same(named, tmp_path, width):
    project = named.copy(tmp_path / "p")
    with served(project) as server, opened(f"{server.address}", width) as page:
        page.goto(f"{server.address}audit?word=plant")
        press(page, "Count every occurrence")
        press(page, "Decide random uses")
        expect(page.locator("#trouble")).to_contain_text("Type your name")
        page.fill("#annotator", HOSTILE)
        press(page, "Decide random uses")
        decide(page, 13)
        assert not any(map(str.isdigit, page.text_content("#reviewing .use")))
        audit_page(page)
        page.keyboard.press("u")
        expect(page.locator("#reviewing [role=status]")).to_contain_text("Undone")
        page.keyboard.press("Escape")
        expect(page.locator("#follows")).to_contain_text("read blind: 12.")
        expect(page.locator("#follows")).to_contain_text("With 36 more decisions")

        page.fill("[name=annotator]", "B")
        page.fill("[name=size]", "10")
        with page.expect_download() as download:
            press(page, "Download a batch")
        download.value.save_as(file := tmp_path / download.value.suggested_filename)
        filled(file, lambda n, topic: topic if n else "water" if topic == "garden" else "garden")
        for _ in range(2):  # A second time adds nothing.
            page.set_input_files("#hand-in", file)
            expect(page.locator("#agreement")).to_contain_text("disagreed on 1, and none")
        press(page, "Rule on the disagreements (1)")
        expect(page.locator("#reviewing")).to_contain_text(f"{HOSTILE}: ")
        decide(page, 1)
        page.keyboard.press("Escape")
        expect(page.locator("#agreement")).to_contain_text("and all of those got a ruling")
        audit_page(page)
        shown = page.text_content("#agreement")
    saved = read_tsv(project.folder / "config.judgments.tsv", {})
    assert saved["annotator"].value_counts().to_dict() == {HOSTILE: 13, "B": 10}
    assert f"α = {project.run().table('agreement')['alpha'][0]:.2f}" in shown
    assert "audit" not in project.computed


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_rivals_are_compared_and_drawn_for_a_paper(named, tmp_path, width):
    project = named.copy(tmp_path / "p")
    with served(project) as server, opened(server.address, width) as page:
        page.goto(f"{server.address}near?word=plant&sense=0")
        expect(page.locator("tbody")).to_contain_text("plant")
        audit_page(page)
        server.do("add_rival", comparison=HOSTILE, rival="steel")
        page.get_by_role("link", name="Rivals", exact=True).first.click()
        page.fill("[name=comparison]", HOSTILE)
        page.select_option("[name=rival]", label="plant ‘factory’")
        press(page, "Add")
        expect(page.locator(".finding")).to_contain_text("The rivals' shares")
        expect(page.locator("h1")).to_have_text(f"Rivals: {HOSTILE}")
        audit_page(page)

        page.get_by_role("link", name="Figures and numbers").click()
        page.get_by_label("plant ‘factory’").check()
        page.fill("[name=bins]", "period")
        page.get_by_label("No title").check()
        press(page, "Draw")
        expect(page.locator(".paper").first).not_to_contain_text("steel")
        audit_page(page)
        with page.expect_download() as download:
            page.get_by_role("link", name="The numbers: shares").click()
        numbers = pd.read_csv(download.value.path(), sep="\t")
        assert server.get("figure", word="plant", name="shares").content.startswith(b"%PDF")
        assert "out of the comparison" in server.post("remove", word="steel").text

        table = project.run().table("rivals").query("rival == 'plant ‘factory’'")
        assert table["share"].tolist() == numbers["share"].tolist() and set(table["uses"]) == {6}
        for word in "steel", "plant":
            server.do("remove_rival", comparison=HOSTILE, word=word)
        assert not (project.folder / "config.rivals.tsv").exists()


def test_a_correction_records_who_made_it_and_a_bad_batch_changes_nothing(named, tmp_path):
    project = named.copy(tmp_path / "p")
    with served(project) as server:
        row = {"sense_act": "exclude", "use_id": "1850.txt#3", "act_id": "a1"}
        server.do("acts", word="plant", rows=[row], annotator="A")
        for name, message in {
            "b.pdf": "no spreadsheet",
            "b.csv": 'b.csv: no column is called "item"',
        }.items():
            assert message in server.post("hand_in", name=name, content="YSxiCjEsMg==").text
    assert read_tsv(project.folder / "config.senses.tsv", {})["annotator"].iloc[-1] == "A"
    assert not (project.folder / "config.judgments.tsv").exists()
