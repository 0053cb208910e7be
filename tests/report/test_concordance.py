"""A word's uses in the browser: finding and reading them."""

import re

import pytest
from browsing import DESKTOP, PHONE, audit, opened, page_of
from projects import SVD, documents, small_project, write_csv

import sensedrift
from sensedrift.report.concordance import MOST_USES

PLAIN = {"models": {"svd": SVD}, "planted": [], "gold": {}, "targets": ["plant", "river"]}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    project = small_project(tmp_path_factory.mktemp("plain"), **PLAIN)
    project.set("data.metadata", ["genre"])
    return project.run()


def lines(page):
    return page.locator("#lines .sentence").all_text_contents()


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_every_use_is_there_to_filter_search_and_sort(plain, width):
    uses = sensedrift.load(plain.folder).uses("plant")
    with opened(page_of(plain, "plant"), width) as page:
        assert lines(page) == uses.sort_values("year", kind="stable")["text"].tolist()
        first = uses.loc[uses["text"] == lines(page)[0]].iloc[0]
        assert f"{first.year}, {first.document}, {first.genre}" in page.inner_text("#lines li")
        page.select_option("[name=period]", "late")
        page.select_option("[name=column0]", label="news")
        assert set(lines(page)) == set(uses.query("period == 'late' and genre == 'news'")["text"])
        page.click("#clear")
        page.fill("[name=text]", " STÉEL")
        assert set(lines(page)) == {text for text in uses["text"] if "steel" in text}
        page.click("#clear")
        for order, pattern in ("left", r"(\w+) plant"), ("right", r"plants?, (\w+)"):
            page.select_option("[name=order]", order)
            near = [re.search(pattern, line)[1] for line in lines(page)]
            assert near == sorted(near)
            page.locator("#lines .sentence").first.select_text()
            assert page.evaluate("getSelection().toString()") == lines(page)[0]
        page.select_option("[name=order]", "typicality")
        page.select_option("#filters [name=sense]", index=1)
        word = sensedrift.load(plain.folder).profile("plant")
        assert lines(page)[0] == word.uses[word.senses[0]["typical"][0]].token.text


def test_a_bar_or_a_mark_leads_to_its_sentences(plain):
    uses = sensedrift.load(plain.folder).uses("plant")
    with opened(page_of(plain, "plant")) as page:
        for (period, sense), own in uses.groupby(["period", "sense"]):
            page.focus(f"svg a[data-sense='{sense}'][data-value={period}]")
            page.keyboard.press("Enter")
            assert set(lines(page)) == set(own["text"])
        assert page.evaluate("document.activeElement.id") == "uses"
        mark = page.locator("[data-use]").last
        mark.hover()
        (sentence,) = page.locator(".tip .sentence").all_text_contents()
        mark.click()
        assert lines(page) == [sentence] == [uses["text"][int(mark.get_attribute("data-use"))]]


@pytest.mark.parametrize(
    ("search", "pattern"),
    [
        ("steel plant|leaf plant", "steel plant|leaf plant"),
        ("the * steel", r"The \w+ steel"),
        ("w*r and | ", r"w\w*r and"),
        ("(.*", "never"),
    ],
)
def test_a_search_takes_alternatives_and_stars(plain, search, pattern):
    texts = sensedrift.load(plain.folder).uses("plant")["text"]
    with opened(page_of(plain, "plant")) as page:
        page.fill("[name=text]", search)
        assert set(lines(page)) == {text for text in texts if re.search(pattern, text)}
        assert bool(lines(page)) == (pattern != "never")
        assert page.evaluate("matcher(`nation's`)(plain('the Nation’s'))")


def test_reload_and_back_keep_the_filters_and_the_order(plain):
    with opened(plain.folder / "results/report/index.html") as page:
        page.click("#words th button:text-is('Word')")
        page.click("#words th button:text-is('Word')")
        page.reload()
        assert page.locator("#words .word").all_text_contents() == ["river", "plant"]
        page.fill("#search", "pl*t")
        page.click("nav a[href='#corpus']")
        page.click("#words a")
        page.fill("[name=text]", "steel")
        page.select_option("[name=order]", "left")
        page.select_option("[name=column0]", label="news")
        page.select_option("#filters [name=sense]", label=page.inner_text("#lines bdi") + " (20)")
        shown = lines(page)
        page.reload()
        assert lines(page) == shown != []
        page.click("svg a[data-value=early]")
        assert lines(page) != shown
        page.go_back()
        assert lines(page) == shown
        page.go_back()
        assert page.locator("#words .word").all_text_contents() == ["plant"]


def test_the_keyboard_copies_a_sentence_and_reaches_a_mark(plain):
    with opened(page_of(plain, "plant"), permissions=["clipboard-read", "clipboard-write"]) as page:
        page.locator("#lines button").first.focus()
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        assert page.evaluate("navigator.clipboard.readText()").startswith(f"{lines(page)[1]} (18")
        page.locator(".map").first.focus()
        page.keyboard.press("ArrowRight")
        (sentence,) = page.locator(".tip .sentence").all_text_contents()
        page.keyboard.press("Enter")
        assert lines(page) == [sentence]


def test_a_folder_of_senses_may_hold_only_tables(plain, tmp_path):
    project = plain.copy(tmp_path / "copy", senses=".")
    assert "is no table" in project.call().stderr


def test_beyond_its_limit_a_page_holds_the_sample_and_some_of_the_rest(tmp_path):
    project = small_project(
        tmp_path, **PLAIN | {"targets": ["plant"], "occurrences": {"model": "svd"}}
    )
    rows = [
        row | {"text": " ".join([row["text"].split(". ")[0] + "."] * 450)} for row in documents()
    ]
    write_csv(tmp_path / "texts.csv", rows)
    run = sensedrift.load(project.run().folder)
    every = run.occurrences("plant")
    with opened(file := page_of(project, "plant")) as page:
        assert f"holds 10,000 of the {len(every):,} occurrences" in page.inner_text("body")
        assert (page.inner_text("#found"), len(lines(page))) == ("10,000 of 10,000 uses.", 50)
        rows = page.evaluate("JSON.parse(concordance.querySelector('script').text).uses")
        held = every.set_index("use_id").loc[[row[0] for row in rows]]
        assert len(set(held.index)) == MOST_USES
        assert [row[9] for row in rows] == held["sense"].tolist()
        page.check("[name=sampled]")
        assert len(lines(page)) == len(run.uses("plant"))
    audit(file)
