"""The report in Chromium, opened from a copy of its folder alone."""

import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from projects import HOSTILE
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA

import sensedrift
from sensedrift.clustering.mapping import flat_map, strangeness
from sensedrift.layout import PACKAGE
from sensedrift.models.vectors import unit
from sensedrift.report.references import references


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, hostile, tmp_path):
    """Its policy on scripts is off, so that escaping alone has to keep the text harmless."""
    report = shutil.copytree(hostile.folder / "results/report", tmp_path / "sent")
    page, trouble = browser.new_page(bypass_csp=True), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.endswith(".html") or trouble.append(r.url))
    page.goto((report / "index.html").as_uri())
    yield page
    page.close()
    assert not trouble


def words(page):
    return page.locator("#words tbody tr:visible a").all_inner_texts()


def test_the_ranking_is_sorted_searched_and_shown_in_steps(browser, hostile, tmp_path):
    text = (hostile.folder / "results/report/index.html").read_text("utf-8")
    (file := tmp_path / "index.html").write_text(text.replace('step="100"', 'step="2"'), "utf-8")
    (page := browser.new_page()).goto(file.as_uri())
    ranking = sensedrift.load(hostile.folder).table("ranking").dropna(subset="score")
    ranked = ranking["target"].tolist()
    assert words(page) == ranked[:2]
    page.fill("#search", f" {ranked[-1].upper()}")
    assert words(page) == ranked[-1:]
    page.fill("#search", "")
    page.click("#more")
    assert words(page) == ranked
    page.click("th >> text=Score")
    assert ranking.set_index("target")["score"][words(page)].is_monotonic_increasing
    for _ in range(2):
        page.click("th >> text=Word")
    assert words(page)[:4] == ["tree", "teacher", "river", "plant"]


def test_the_overview_has_the_corpus_the_skipped_words_the_baselines_and_the_methods(page):
    text = page.inner_text("body")
    assert re.search(r"early\s+1800–1899\s+13\s+1,\d+", text)
    assert re.search(r"zebra\s+too few uses", text)
    assert "left out 1 documents dated outside the periods" in text
    assert "baseline: all_changed" in text
    assert "up to 20 uses a period" in text
    assert "PPMI and SVD vectors of up to 20 words" in text
    assert "(Benjamini and Hochberg 1995)" in text
    assert "Benjamini and Hochberg 1995. Controlling the false discovery rate" in text
    assert "masked" not in text
    assert "Card" not in text  # The run had no random words.


def test_every_work_that_a_methods_paragraph_can_cite_has_a_reference():
    files = ["report/methods.py", "sections/clusterings.py", "kinds/*.py"]
    source = "".join(file.read_text("utf-8") for name in files for file in PACKAGE.glob(name))
    cited = set(re.findall(r"(?:\(|; )(\w[\w. ]+ \d{4})(?=[);])", source))
    assert len(references(" ".join(cited))) == len(cited) > 5


def test_a_words_page_has_its_shares_map_and_examples(page, hostile):
    page.click("#words >> text=plant")
    uses = sensedrift.load(hostile.folder).uses("plant")
    expected = [
        f"sense {sense}: {count} of 20 uses"
        for (_, sense), count in uses.groupby(["period", "sense"]).size().items()
    ]
    assert page.locator("[data-name=shares] rect title").all_text_contents() == expected
    assert page.locator("[data-word]").count() == len(uses)
    page.locator("[data-word]").last.hover()
    sentence, source = page.inner_text(".tip").splitlines()
    assert uses.loc[uses["text"] == sentence, "document"].item() in source
    assert set(page.locator("li mark").all_inner_texts()) == {"plant", "plants"}
    assert page.locator("h2:has-text('Least like') ~ ul li").count() == 10


def test_corpus_text_stays_text_in_pages_and_tooltips(page):
    assert page.locator("script").count() == 1
    page.click("#words >> text=<script>")
    assert page.title() == page.inner_text("h1") == "<script>"
    page.locator("[data-word]").last.hover()
    assert HOSTILE in page.inner_text(".tip")
    assert HOSTILE in page.inner_text("li")
    assert page.locator("script, img").count() == 1


def test_every_chart_is_saved_as_svg_and_no_page_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    for link in ("#words >> text=<script>", "text=All words"):
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        buttons = page.locator(".save").all()
        assert len(buttons) == page.locator("figure svg").count() > 2
        for button in (buttons[0], buttons[-1]):
            with page.expect_download() as download:
                button.click()
            assert download.value.suggested_filename.endswith(".svg")
            tags = {e.tag for e in ElementTree.parse(download.value.path()).iter()}
            assert "{http://www.w3.org/2000/svg}path" in tags
            assert not any("script" in tag for tag in tags)
        page.click(link)


def test_the_map_is_scikit_learns_pca_and_strangers_are_far_from_the_other_period():
    vectors, late = np.random.default_rng(0).normal(size=(30, 8)), np.arange(30) >= 20
    ours, theirs = pdist(flat_map(vectors)), pdist(PCA(2).fit_transform(unit(vectors)))
    assert ours / ours.max() == pytest.approx(theirs / theirs.max())
    assert flat_map(np.ones((1, 3))).tolist() == [[0, 0]]
    nearest = cdist(vectors[late], vectors[~late], "cosine").min(axis=1)
    assert strangeness(vectors, ~late, late)[late] == pytest.approx(nearest)
