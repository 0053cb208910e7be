"""The report in Chromium, opened from a copy of its folder alone."""

import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from browsing import PHONE, audit, opened, page_of
from projects import HOSTILE
from scipy.spatial.distance import cdist, pdist
from sklearn.decomposition import PCA

import sensedrift
from sensedrift.models.vectors import unit
from sensedrift.senses.describing import flat_map, strangeness


@pytest.fixture
def page(hostile, tmp_path):
    """Its policy on scripts is off, so that escaping alone has to keep the text harmless."""
    report = shutil.copytree(hostile.folder / "results/report", tmp_path / "sent")
    with opened(report / "index.html", bypass_csp=True) as page:
        yield page


def words(page):
    return page.locator("#words tbody tr:visible a").all_inner_texts()


def test_the_ranking_is_sorted_searched_and_shown_in_steps(page, hostile, tmp_path):
    text = (hostile.folder / "results/report/index.html").read_text("utf-8")
    (file := tmp_path / "index.html").write_text(text.replace('step="100"', 'step="2"'), "utf-8")
    page.goto(file.as_uri())
    ranking = sensedrift.load(hostile.folder).table("ranking")
    ranked = ranking["target"].tolist()
    assert ranked[-1] == "zebra"  # It has no score, and can still be found.
    assert words(page) == ranked[:2]
    page.fill("#search", f" {ranked[-1].upper()}")
    assert words(page) == ranked[-1:]
    page.fill("#search", "")
    page.click("#more")
    assert words(page) == ranked
    page.check("#statistics")
    page.click("th >> text=Score")
    assert ranking.set_index("target")["score"][words(page)[:-1]].is_monotonic_decreasing
    for _ in range(2):
        page.click("th >> text=Word")
    assert words(page)[:5] == ["zebra", "tree", "teacher", "river", "plant"]


def test_the_overview_has_the_corpus_the_skipped_words_the_baselines_and_the_methods(page):
    text = page.inner_text("body")
    assert re.search(r"early\s+1800–1899\s+13\s+1,\d+", text)
    assert re.search(r"zebra: too few uses", text)
    assert "left out 1 documents dated outside the periods" in text
    assert "baseline: all_changed" in text
    assert "up to 20 uses a period" in text
    assert "vectors of up to 20 lemmas on each side" in text
    assert "(Benjamini and Hochberg 1995)" in text
    assert "Benjamini and Hochberg 1995. Controlling the false discovery rate" in text
    assert "masked" not in text
    assert "Card" not in text  # The run had no random words.


def test_going_back_shows_the_words_that_the_search_box_asks_for(page):
    page.fill("#search", "riv")
    page.click("#words >> text=river")
    page.go_back()
    assert (words(page) == ["river"]) == (page.input_value("#search") == "riv")


@pytest.mark.parametrize("width", [PHONE, 820, 1100])
@pytest.mark.parametrize("statistics", [False, True])
def test_a_small_screen_shows_every_column_of_the_first_word(page, width, statistics):
    page.set_checked("#statistics", statistics)
    page.set_viewport_size({"width": width, "height": 800})
    cells = page.locator("#words tbody tr").first.locator("td:visible").all()
    boxes = [cell.bounding_box() for cell in cells]
    assert len(boxes) > 6 if statistics else len(boxes) == 4
    assert all(box["x"] + box["width"] <= width and box["y"] < 800 for box in boxes)


def test_the_pages_have_no_serious_barrier(hostile):
    results = hostile.folder / "results"
    words = [page_of(hostile, word) for word in ("plant", "zebra")]
    audit(results / "report/index.html", results / "experiments/graded_change.html", *words)


def test_a_words_page_has_its_shares_and_examples_of_each_period(page, hostile):
    headline = page.inner_text("#words tbody .story >> nth=0").split(" (and")[0]
    assert headline.endswith("rose from 0% in early to 100% in late")
    page.click("#words a >> text=plant")
    opening = re.sub("[‘’]", "", page.inner_text("#opening"))
    assert opening.startswith(f"“plant” changed: {headline}.")
    shares = sensedrift.load(hostile.folder).table("shares").query("target == 'plant'")
    for row in shares.itertuples():
        link = f"[data-sense='{row.sense}'][data-value={row.period}]"
        assert page.text_content(f"[data-name=shares] {link} text") == f"{row.share:.0%}"
        if row.uses:
            assert page.inner_text(f"dt {link}") == f"{row.period}: {row.uses} uses"
    assert page.locator("[data-use]").count() == shares["uses"].sum()
    assert all(
        re.match(r"Sense \d: \w+, \w+", own.strip()) for own in page.locator("h3").all_inner_texts()
    )
    assert page.locator(".strangers li").count() == 10


def test_corpus_text_stays_text_in_pages_and_tooltips(page):
    assert page.locator("script").count() == 1
    page.click("#words >> text=<script>")
    assert page.title() == page.inner_text("h1") == "<script>"
    page.locator("[data-use]").last.hover()
    assert all(HOSTILE in page.inner_text(place) for place in (".tip", ".periods dd", "#lines li"))
    assert page.locator("script, img").count() == 7


def test_every_chart_is_saved_whole(hostile):
    with opened(hostile.folder / "results/report/index.html") as page:
        for link in ("#words >> text=<script>", "text=All words"):
            assert page.locator(".save").count() == 2 * page.locator("figure > svg").count() > 4
            with page.expect_download() as download:
                page.click("text=Save as SVG")
            tags = {e.tag.split("}")[1] for e in ElementTree.parse(download.value.path()).iter()}
            assert "path" in tags
            assert not tags & {"script", "a"}
            with page.expect_download() as download:
                page.click("text=Save as PNG")
            assert download.value.path().read_bytes().startswith(b"\x89PNG")
            page.click(link)


@pytest.mark.parametrize(("kind", "start"), [("pdf", b"%PDF"), ("PNG", b"\x89PNG")])
def test_the_command_saves_the_charts_and_overwrites_none(hostile, tmp_path, kind, start):
    command = ["sensedrift", "figures", "--format", kind, "--output", tmp_path]
    assert hostile.call(program=command).returncode == 0
    files = {file.stem: file.read_bytes() for file in tmp_path.glob(f"*.{kind.lower()}")}
    assert {"plant_shares", "plant_map_early", "script_shares"} < files.keys()
    assert "overview_Ranking_early_late_mine" in files
    assert all(content.startswith(start) for content in files.values())
    for file in tmp_path.glob("river_*"):
        file.unlink()
    assert "exists already" in hostile.call("river", "plant", program=command).stderr
    assert not list(tmp_path.glob("river_*"))
    assert hostile.call("river", program=command).returncode == 0


def test_show_takes_several_words_and_says_how_to_add_one(hostile):
    shown = hostile.call("plant", "river", program=["sensedrift", "show"]).stdout
    assert re.findall(r"“(\w+)”(?= changed|: from)", shown) == ["plant", "river"]
    assert "add it to targets" in hostile.call("ship", program=["sensedrift", "show"]).stderr


def test_the_map_is_scikit_learns_pca_and_strangers_are_far_from_the_other_period():
    vectors, late = np.random.default_rng(0).normal(size=(30, 8)), np.arange(30) >= 20
    ours, theirs = pdist(flat_map(vectors)), pdist(PCA(2).fit_transform(unit(vectors)))
    assert ours / ours.max() == pytest.approx(theirs / theirs.max())
    assert flat_map(np.ones((1, 3))).tolist() == [[0, 0]]
    nearest = cdist(vectors[late], vectors[~late], "cosine").min(axis=1)
    assert strangeness(vectors, ~late, late)[late] == pytest.approx(nearest)
