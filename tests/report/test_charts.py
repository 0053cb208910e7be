"""A chart cuts nothing and invents nothing, unless it says so."""

import re

import pandas as pd
import pytest
from lxml import etree
from projects import HOSTILE, SVD, documents, small_project, write_csv

from sensedrift.marked import Marked
from sensedrift.report.charts import method_looks
from sensedrift.report.experiment_charts import count_chart, map_chart, table_chart, threshold_chart
from sensedrift.report.rendering import BLUE, GREY, ORANGE
from sensedrift.senses.profile import Profile
from sensedrift.store.folders import Name
from sensedrift.text.records import Date, Origin, Use


def test_every_method_has_a_look():
    assert len(method_looks(list("abcdefghijkl"))) == 12


def experiment_rows(count, **columns):
    """Equal rows, with the columns of all the experiments' charts."""
    names = dict.fromkeys(["row", "model", "gold"], HOSTILE)
    numbers = dict.fromkeys(["value", "ci_low", "ci_high", "score", "threshold", "x", "y"], 0.0)
    others = {"n": 5, "senses": 1, "role": "target", "rule": "above_target_mean"}
    return pd.DataFrame(names | numbers | others | columns, index=range(count))


@pytest.mark.parametrize(
    "draw",
    [
        lambda rows: table_chart(rows, HOSTILE),
        lambda rows: threshold_chart(rows, "apd", HOSTILE),
        lambda rows: count_chart(rows, HOSTILE),
        lambda rows: map_chart(rows, "gold", HOSTILE, ""),
    ],
    ids=["table", "threshold", "count", "map"],
)
def test_an_experiments_chart_escapes_its_text_and_takes_no_rows_one_row_or_equal_rows(draw):
    assert draw(experiment_rows(0)) == ""
    for count in 1, 3:
        tree = etree.fromstring(svg := draw(experiment_rows(count)).strip())
        assert [*map(tree.get, ["role", "aria-label", "data-name"])] == ["img", HOSTILE, HOSTILE]
        assert "<img" not in svg and not re.search(r'\bnan\b|\binf\b|=""|"M ', svg)


def test_a_baseline_is_grey_and_a_published_figure_is_a_diamond_on_the_axis():
    rows = experiment_rows(2, model=["bert", "baseline"], published=[1.4, None])
    tree = etree.fromstring((svg := table_chart(rows, "t")).strip())
    assert [dot.get("fill") for dot in tree.iter("{*}circle")] == [BLUE, GREY]
    assert svg.count(ORANGE) == 1 and ">1.5</text>" in svg


def test_a_threshold_above_every_score_is_on_the_axis_and_the_legend_has_the_roles_drawn():
    rows = experiment_rows(2, role=["random", "target"], score=[0.1, 0.2], threshold=0.55)
    svg = threshold_chart(rows, "apd", "t")
    assert "stroke-dasharray" in svg and ">0.6</text>" in svg and svg.count('class="bar"') == 2
    assert re.findall(">(random|target|planted)<", svg) == ["random", "target"]
    assert "stroke-dasharray" not in threshold_chart(rows.assign(rule="senses"), "apd", "t")


def test_a_map_gives_rare_and_missing_senses_one_look():
    svg = map_chart(experiment_rows(14, gold=[*"aabbccddeeffg", None]), "gold", "t", "")
    assert ">other or none<" in svg and ">g<" not in svg and svg.count(GREY) == 2 + 1


def test_the_report_says_what_it_leaves_out_and_links_the_words_that_one_period_lacks(tmp_path):
    project = small_project(tmp_path, models={"svd": SVD}, planted=[], gold={})
    project.set("data.metadata", ["author"])
    project.set("targets", ["plant", "radio", "zebra"])
    rows = [
        row | {"author": f"author {n}", "text": row["text"] + f" A radio {n}." * (n >= 12)}
        for n, row in enumerate(documents())
    ]
    write_csv(tmp_path / "texts.csv", rows)
    report = project.run().folder / "results/report"
    page = next(report.glob("words/plant*")).read_text("utf-8")
    assert re.search(r"Only the 12 commonest of 2\d values", page)
    index = etree.HTML((report / "index.html").read_bytes())
    assert index.xpath("//*[@id='words']//td[2]/a/text()") == ["plant", "radio", "zebra"]
    (item,) = index.xpath("//*[@id='partial']/following-sibling::details[1]//li")
    assert (
        " ".join("".join(item.itertext()).split()) == "radio: 12 uses in the periods, only in late"
    )
    assert (report / item[0].get("href")).exists()


def test_no_use_is_least_like_the_other_period_where_all_are_equally_far():
    text = Marked("a word", 2, 6)
    uses = [Use(str(n), Origin("d", Date(period="ab"[n % 2])), text, text) for n in range(4)]

    def strangers(distances):
        members = [{"row": row, "strangeness": far} for row, far in enumerate(distances)]
        senses = [{"sense": 0, "members": members}]
        return Profile(Name("word", "target"), {"a": 2, "b": 2}, uses, senses).strangers()

    assert strangers([0.3] * 4) == {}
    assert list(strangers([0.3, 0.3, 0.3, 0.4])) == ["b", "a"]
