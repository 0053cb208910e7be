"""A figure fits its column, says what it rests on, and has the numbers that it draws."""

import re

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from auditing import batch, filled, named_project
from browsing import PHONE, opened, page_of
from lxml import etree
from projects import HOSTILE
from scipy.stats import chi2

from sensedrift.change.shares import Share
from sensedrift.report.charts import Look, method_looks
from sensedrift.report.figures.bars import Bars, bar_chart
from sensedrift.report.figures.drawing import Drawing
from sensedrift.report.figures.layout import Layout
from sensedrift.senses.frequencies import rates

LOOK = Look("a sense", "#000000", "m0 0")
HEIGHTS = "(texts) => texts.map((text) => text.getBoundingClientRect().height)"
OUTSIDE = """() => [...document.querySelectorAll('.paper text')].filter((text) => {
  const [box, chart] = [text, text.ownerSVGElement].map((one) => one.getBoundingClientRect());
  return box.left < chart.left - 1 || box.right > chart.right + 1 || box.bottom > chart.bottom + 1;
}).map((text) => text.textContent)"""


def frequencies(documents, uses, **layout):
    """Draw a word that has these uses in each document, given each decade's documents."""
    text = pd.DataFrame({"year": list(documents), "documents": list(documents.values())})
    text = text.assign(period="all", tokens=10**5 * text["documents"])
    rows = [
        (year, "all", f"{year} {n}", uses[year]) for year in uses for n in range(documents[year])
    ]
    rows = pd.DataFrame(rows, columns=["year", "period", "unit", "uses"])
    drawing = Drawing("books", ["all"], "period", Layout(**layout))
    figure = drawing.frequencies({LOOK: rows}, text, "w", title="t", status="")
    return figure, etree.fromstring(figure.svg.strip())


def test_no_line_leads_to_one_novel_or_through_a_decade_without_text():
    documents = {1800: 9, 1810: 9, 1820: 1, 1830: 9, 1840: 9, 1870: 9}
    figure, tree = frequencies(documents, dict.fromkeys(documents.keys() - {1820}, 20))
    assert [line.get("points").count(",") for line in tree.iter("{*}polyline")] == [2, 2, 1]
    assert [dot.get("fill") == "#fff" for dot in tree.iter("{*}circle")] == [0, 0, 1, 0, 0, 0]
    assert figure.table["documents"].tolist() == [9, 9, 1, 9, 9, 0, 0, 9]
    novel = figure.table.iloc[2]
    assert novel["per_million"] == 0 and novel["ci_high"] > figure.table["per_million"][0] == 200
    assert figure.svg.count('class="cut"') == 1
    assert "A hollow point" in figure.caption and "An arrow" in figure.caption


def test_the_bins_are_the_users():
    figure, _ = frequencies({1800: 5, 1830: 5, 1850: 5}, {1800: 1, 1830: 3}, bins="50")
    assert figure.table[["years", "uses"]].to_numpy().tolist() == [
        ["1800–1849", 20],
        ["1850–1899", 0],
    ]
    assert Layout(bins="Decades", width="12,5 cm") == Layout(bins=10, width=12.5)


def interval(counts, documents):
    uses = pd.Series(counts, pd.MultiIndex.from_product([["a"], range(len(counts))]))
    text = pd.DataFrame({"tokens": 1e6, "documents": documents}, ["a"])
    return rates(uses, text)[["ci_low", "ci_high"]].to_numpy()[0]


def test_an_interval_is_poissons_for_even_uses_and_wider_for_a_burst():
    for counts, documents in ([1] * 12, np.nan), ([3] * 4, 4):
        assert interval(counts, documents) == pytest.approx(chi2.ppf([0.025, 0.975], [24, 26]) / 2)
    assert interval([12], 1) == pytest.approx(12 * chi2.ppf([0.025, 0.975], [2, 4]) / 2)


@pytest.mark.parametrize(("mean", "documents"), [(0.3, 50), (80, 20), (80, 5)])
def test_an_interval_covers_the_rate_of_bursty_documents_and_is_no_wider_than_need_be(
    mean, documents
):
    rng = np.random.default_rng(0)
    draws = rng.poisson(rng.gamma(1, mean, (600, documents)))
    low, high = np.array([interval(counts, documents) for counts in draws]).T
    assert 0.91 < np.mean((low <= mean * documents) & (mean * documents <= high)) < 0.99


def test_rounded_shares_add_up_to_100_and_none_is_off_by_a_point():
    rng = np.random.default_rng(0)
    for counts in [[1, 1, 1], *(rng.integers(1, 20, rng.integers(1, 6)) for _ in range(200))]:
        shares = np.array(counts) / sum(counts)
        bars = Bars(1, 1, {n: Share(1, share, 0, 1) for n, share in enumerate(shares)})
        shown = np.array(list(bars.percentages.values()), int)
        assert shown.sum() == 100 and np.abs(shown - 100 * shares).max() < 1


@pytest.mark.parametrize("width", [6, 8.5, 17])
def test_long_and_hostile_names_stay_text_within_the_chart(tmp_path, width):
    names, layout = (
        [HOSTILE, "W" * 90, "漢字" * 30, "a b " * 20],
        Layout(width=width, title=HOSTILE * 2),
    )
    looks = method_looks(names)
    bars = {name: Bars(5000, 1000, dict.fromkeys(looks, Share(1, 0.25, 0, 1))) for name in names}
    svg = bar_chart(bars, looks, "", layout.pixels, name="shares", title=layout.title, note=HOSTILE)
    text = pd.DataFrame({"year": np.nan, "period": names, "documents": 9, "tokens": 10**9})
    series = dict.fromkeys(looks, text.assign(unit="a"))
    svg += (
        Drawing("t", names, "group", layout).frequencies(series, text, "w", title="", status="").svg
    )
    (file := tmp_path / "charts.html").write_text(f'<meta charset="utf-8">{svg}', "utf-8")
    with opened(file) as page:
        assert page.evaluate(OUTSIDE) == []
    assert "…</text>" in svg


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = named_project(tmp_path_factory.mktemp("figures") / "p")
    project.config["judgments"] = filled(batch(project, "A", "--size", "30")).name
    return project.run()


def figures(project, folder, *options):
    return project.call(*options, program=("sensedrift", "figures", "plant", "-o", folder))


def test_on_a_phone_the_text_is_legible_and_says_what_was_audited(project):
    with opened(page_of(project, "plant"), PHONE) as page:
        heights = page.locator(".paper text").evaluate_all(HEIGHTS)
        assert min(heights) >= 11 and page.evaluate(OUTSIDE) == []
        texts = page.locator(".paper").all_text_contents()
    assert [("Audited (n = 30)" in t, "Not audited" in t) for t in texts] == [
        (0, 1),
        (1, 0),
        (1, 0),
        (0, 1),
    ]
    assert not re.search(r"the n |\d: garden", "".join(texts))


def test_a_figure_has_the_chosen_senses_title_and_width_and_the_tables_numbers(project, tmp_path):
    options = "--sense", "Water", "--sense", "garden", "--title", "Mine & <yours>", "--width", "12"
    assert "Wrote 4 charts" in figures(project, tmp_path, *options).stderr
    for file in tmp_path.glob("*.pdf"):
        (page,) = pypdfium2.PdfDocument(file)
        assert page.get_width() / 72 * 2.54 == pytest.approx(12, abs=0.01)
        text = page.get_textpage().get_text_range()
        assert re.findall("Mine & <yours>|water|garden|factory", text) == [
            "Mine & <yours>",
            "water",
            "garden",
        ]
        assert "“plant”" in file.with_suffix(".txt").read_text("utf-8")
    for name, table in {"shares": "shares", "audited_shares": "audit"}.items():
        drawn = pd.read_csv(tmp_path / f"plant_{name}.tsv", sep="\t")
        stored = project.table(table).set_index("sense_name").loc[["water", "garden"]]
        assert drawn["share"].tolist() == stored["share"].tolist()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        (["--sense", "gardn"], 'Did you mean "garden"'),
        (["--bins", "0"], "give a number of years"),
        (["--width", "nan"], "from 6 to 30"),
    ],
)
def test_a_choice_that_cannot_be_drawn_is_refused(project, tmp_path, option, message):
    assert message in figures(project, tmp_path / "out", *option).stderr
    assert not (tmp_path / "out").exists()
