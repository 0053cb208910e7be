"""What a user does in the workbench, on a wide screen and a narrow one."""

import re

import pytest
from browsing import DESKTOP, PHONE, audit_page, opened
from editing import Editor
from playwright.sync_api import expect
from projects import SVD, TOPICS, documents, small_project, wait_for, write_csv
from serving import served

import sensedrift

pytestmark = pytest.mark.parametrize("width", [DESKTOP, PHONE])
expect.set_options(timeout=60_000)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def look_up(page, word):
    page.fill("header input", word)
    press(page, "Look up")
    expect(page.locator("h1")).to_have_text(word)


def sentences(page):
    return page.locator("#lines .sentence").all_text_contents()


def settle(page):
    """Wait until every act is saved, and the charts have followed."""
    page.evaluate("outbox.settled()")
    expect(page.locator("#pending")).to_have_text("")


def editor_of(page):
    follow(page, "plant")
    page.wait_for_selector("#lines li")
    return Editor(page)


def about(topic, editor):
    return [text for text in editor.lines.index if text.split()[1] in TOPICS[topic]]


def test_any_word_is_read_filtered_and_opened_in_a_study_without_targets(tmp_path, width):
    project = small_project(tmp_path, models={"svd": SVD}, targets=[], planted=[], gold={})
    project.set("data.metadata", ["genre"])
    write_csv(tmp_path / "texts.csv", rows := documents(per_period=30))
    every = [
        (row, text) for row in rows for text in re.findall(r"The \w+ \w+ river.*?\.", row["text"])
    ]
    clipboard = {"permissions": ["clipboard-read", "clipboard-write"]}
    with served(project) as server, opened(server.address, width, **clipboard) as page:
        audit_page(page)
        look_up(page, "river")
        plurals = sum("rivers" in text for _, text in every)
        expect(page.locator("main")).to_contain_text("120 occurrences")
        expect(page.locator("main")).to_contain_text(f"rivers {plurals}")
        assert page.locator("figure svg").count() == 1
        audit_page(page)
        pages = sentences(page)
        for _ in range(2):
            with page.expect_navigation():
                follow(page, "Next")
            pages += sentences(page)
        assert pages == [text for _, text in every]

        page.fill(".filters [name=text]", "boat")
        page.select_option(".filters [name=period]", label="late")
        page.select_option(".filters [name=values]", label="news")
        page.select_option(".filters [name=order]", "left")
        with page.expect_navigation():
            press(page, "Show")
        late_news = [text for row, text in every if row["year"] > 1900 and row["genre"] == "news"]
        assert sorted(sentences(page)) == sorted(text for text in late_news if "boat" in text)
        neighbours = [text.split()[2] for text in sentences(page)]
        assert neighbours == sorted(neighbours) and len(set(neighbours)) > 1
        audit_page(page)

        phrase = " ".join(every[0][1].split()[2:4]).rstrip("s,")
        look_up(page, phrase)
        assert sentences(page) == [text for _, text in every if phrase in text]
        page.locator("#lines a").first.click()
        expect(page.locator("#use")).to_have_text(every[0][1])
        assert page.text_content(".passage").strip() != rows[0]["text"]
        with page.expect_navigation():
            follow(page, "The whole document")
        audit_page(page)
        press(page, "Copy the passage")
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied == f"{rows[0]['text']} ({page.text_content('h1')})" and "1850" in copied


def test_a_word_is_studied_joins_the_ranking_and_is_removed(project, width):
    with served(project) as server, opened(server.address, width) as page:
        look_up(page, "steel")
        press(page, "Study this word")
        expect(page.locator("#tools")).to_be_visible()
        audit_page(page)
        follow(page, "All words")
        expect(page.locator("#words tbody tr")).to_have_count(2)
        audit_page(page)
        follow(page, "steel")
        press(page, "Remove the word")
        expect(page.locator("#words tbody tr")).to_have_count(1)
    assert not (project.folder / "config.words.tsv").exists()


def test_work_shows_its_progress_leaves_the_page_usable_and_is_cancelled(project, width):
    project.config["models"] = {"w2v": {"kind": "word2vec", "epochs": 100_000}}
    with served(project) as server, opened(server.address, width) as page:
        look_up(page, "steel")
        press(page, "Study this word")
        expect(page.locator("#jobs")).to_contain_text("Training")
        expect(page.locator("#jobs progress")).to_be_visible()
        audit_page(page)
        look_up(page, "boat")
        assert sentences(page)
        press(page, "Cancel: Studying “steel”")
        expect(page.locator("#jobs p")).to_have_count(0)
    assert not (project.folder / "config.words.tsv").exists()


def test_a_split_shows_its_followers_and_is_undone_after_a_restart(project, width):
    with served(project) as server, opened(server.address, width) as page:
        editor = editor_of(page)
        start, garden, water = (
            editor.lines["sense"],
            about("garden", editor),
            about("water", editor),
        )
        editor.merge(*(editor.senses.index(start[texts[0]]) for texts in (water, garden)))
        editor.rename(editor.senses.index(start[garden[0]]), "nature")
        settle(page)
        expect(page.locator("figure svg").first).to_contain_text("nature")
        editor.move(water[:2], "harbour")
        offered = page.locator("#following li")
        expect(offered).to_have_count(len(water) - 2)
        audit_page(page)
        assert "harbour" not in (project.folder / "config.senses.tsv").read_text()
        refused = offered.first.locator(".sentence").text_content()
        offered.first.locator("input").uncheck()
        press(page, "Apply")
        expect(page.locator("figure svg").first).to_contain_text("harbour")
        settle(page)
        senses = editor.lines["sense"]
        assert set(senses.index[senses == "harbour"]) == set(water) - {refused}
        assert senses[refused] == "nature"
        audit_page(page)
    with served(project) as server, opened(server.address, width) as page:
        editor = editor_of(page)
        assert editor.lines["sense"].equals(senses)
        for _ in range(3):
            page.click("#undo")
            settle(page)
        assert editor.lines["sense"].equals(start)


def test_the_verdict_follows_a_correction(project, width):
    with served(project) as server, opened(server.address, width) as page:
        editor, verdict = editor_of(page), page.locator("#opening")
        expect(verdict).not_to_contain_text("modern")
        page.select_option("#filters [name=period]", "late")
        page.click("#tick")
        page.select_option("#move select", "new")
        page.fill("#move [name=called]", "modern")
        page.uncheck("#move [name=follow]")
        press(page, "Move")
        expect(verdict).to_contain_text("changed: ‘modern’ rose from 0% in early to 100% in late")
        assert "Saved." in editor.said
        audit_page(page)


def test_keys_decide_the_least_sure_uses_first(project, width):
    with served(project) as server, opened(server.address, width) as page:
        editor, shown = editor_of(page), page.locator("#reviewing .sentence")
        for at, name in enumerate("abcd"):
            editor.rename(at, name)
        settle(page)
        doubtful, senses = server.do("doubtful", word="plant"), editor.senses
        assert [use["sure"] for use in doubtful] == sorted(use["sure"] for use in doubtful)
        texts = [use["left"] + use["word"] + use["right"] for use in doubtful]
        press(page, "Review by keyboard")
        for key, at in zip("2sx1u3", [0, 1, 2, 3, 4, 3], strict=True):
            expect(shown).to_have_text(texts[at])
            page.keyboard.press(key)
        audit_page(page)
        page.keyboard.press("Escape")
        settle(page)
        lines = editor.lines
        assert list(lines.loc[[texts[0], texts[2], texts[3]], "sense"]) == [
            senses[1],
            "excluded",
            senses[2],
        ]
        assert not lines.loc[texts[1], "decided"]


def test_every_occurrence_is_counted_and_a_first_use_settled(project, width):
    with served(project) as server, opened(server.address, width) as page:
        assert len(editor_of(page).lines) == 36
        press(page, "Count every occurrence")
        expect(page.locator("#found")).to_contain_text("48")
        press(page, "Settle its first use")
        expect(page.locator("#reviewing .sentence")).to_be_visible()
        while page.locator("#reviewing .sentence").count():
            page.keyboard.press("s")
            expect(page.locator("#reviewing [aria-busy=false]")).to_be_visible()
        expect(page.locator("#reviewing")).to_contain_text("that you skipped, from 1850")
        page.keyboard.press("Escape")
        press(page, "Settle its first use")
        first = page.text_content("#reviewing .sentence")
        audit_page(page)
        page.keyboard.press("1")
        expect(page.locator("#reviewing")).to_contain_text("The earliest that you confirmed")
        page.keyboard.press("Escape")
        expect(page.locator("details.first").first).to_contain_text("as you decided")
    assert project.run().computed == {}
    uses = sensedrift.load(project.folder).occurrences("plant")
    assert uses.query("source == 'user'")[["text", "year"]].to_numpy().tolist() == [[first, 1850]]


def test_near_words_and_collocates_lead_to_their_concordances(tmp_path, width):
    model = {"kind": "sense_tuned", "size": "small", "definitions": False}
    project = small_project(
        tmp_path, models={"m": model}, targets=["plant", "river"], planted=[], gold={}
    )
    with served(project) as server, opened(server.address, width) as page:
        editor_of(page)
        near = page.locator(".near a").first
        word = near.text_content()
        near.click()
        expect(page.locator("h1")).to_have_text(word)
        assert all(word in text for text in sentences(page)) and sentences(page)
        page.goto(f"{server.address}words/senses?word=river")
        page.get_by_text("Around it, by period").first.click()
        audit_page(page)
        collocate = page.locator("details[open] dd .collocate a").first
        word = collocate.text_content()
        with page.expect_navigation():
            collocate.click()
        assert all(word in text and "river" in text for text in sentences(page)) and sentences(page)
        assert all(source < "19" for source in page.locator("#lines .source").all_text_contents())


def test_discovery_is_started_and_one_of_its_words_studied(tmp_path, width):
    project = small_project(tmp_path, models={"svd": SVD}, targets=["river"], planted=[], gold={})
    write_csv(tmp_path / "texts.csv", documents(per_period=30))
    with served(project) as server, opened(server.address, width) as page:
        follow(page, "Discovery")
        press(page, "Start discovery")
        expect(page.locator("#list")).to_contain_text("plant")
        audit_page(page)
        follow(page, "plant")
        press(page, "Study this word")
        expect(page.locator("#tools")).to_be_visible()
        wait_for(lambda: not server.post("status").json()["jobs"])
        server.do("compute")
    assert "plant\tdiscover" in (tmp_path / "config.words.tsv").read_text()
    assert project.run().computed == {}
    assert project.table("ranking")["target"].tolist() == ["plant", "river"]
    assert set(project.table("discovery").query("studied == 1")["word"]) == {"plant", "river"}
