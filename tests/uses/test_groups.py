"""Groups in place of periods, and samples with one mix of a column."""

import random
import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import SVD, TOPICS, documents, small_project, write_csv

from sensedrift.change.significance import least_p, permutation_p
from sensedrift.errors import InputError
from sensedrift.text.records import Date, Origin
from sensedrift.uses.balance import Cell, common_mix, quotas
from sensedrift.uses.columns import following_periods

PLAIN = {"models": {"svd": SVD}, "planted": [], "gold": {}}
OF_TIME = r"(?i)\b(periods?|chang\w+|time|gained|lost|new|earl\w+|late\w*|drift|shift in|goes)\b"


def parties(folder, names=("Whig", "Tory"), **changes):
    """The text has no dates, and *plant* is a factory for the second party alone."""
    project = small_project(folder, **PLAIN | {"periods": {}, "groups": "party"} | changes)
    rows = [
        {"text": row["text"], "Party": name}
        for seed, name in enumerate(names)
        for row in documents(seed=seed)
        if (row["year"] > 1900) == (seed == 1)
    ]
    rows[0]["Party"] = rows[0]["Party"].upper()
    write_csv(folder / "texts.csv", [*rows, {"text": "A plant.", "Party": ""}])
    return project


def test_every_group_is_compared_with_every_other_in_words_without_time(tmp_path):
    project = parties(tmp_path, ("Whig", "Tory", "Green", "Radical")).run()
    ranking = project.table("ranking")
    assert len(ranking) == 4 * 6
    differing = ranking[ranking["changed"] == 1]
    assert set(differing["target"]) == {"plant"}
    assert [{a, b} & {"Tory"} for a, b in differing[["period_a", "period_b"]].values] == [
        {"Tory"}
    ] * 3
    assert set(differing["kind"]) == {"sense of one group"}
    assert ranking["warnings"].isna().all()
    assert "left out 1 documents that have no party" in project.output
    assert project.table("timing").iloc[:, 2:].isna().all(axis=None)

    said = [project.call(program=["sensedrift", *c]).stdout for c in (["show", "plant"], ["check"])]
    for page in (tmp_path / "results/report").rglob("*.html"):
        others = r"(?s)<(script|style|pre).*?</\1>|<ul id=.references.*?</ul>|to a new sense"
        text = re.sub(others, "", page.read_text())
        said += [re.sub("<[^>]*>", " ", text), *re.findall('aria-label="(.*?)"', text)]
    assert not re.findall(f".{{0,30}}{OF_TIME[4:]}", " ".join([project.output, *said]), re.I)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"groups": "praty"}, 'Did you mean "party"'),
        ({"groups": "text"}, "has 25 values, and 20 can be compared"),
        ({"data": {"format": "table", "path": "texts.csv", "where": {"party": "tory"}}}, "only"),
        ({"periods": {"a": [1, 2], "b": [3, 4]}}, "in place of periods"),
        ({"balance": "Party"}, "another column"),
        ({"data": {"format": "wug", "path": "texts.csv"}}, "has no metadata"),
    ],
)
def test_groups_that_cannot_be_compared_are_refused(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        parties(tmp_path, **changes).plan()


def test_a_word_that_differs_only_through_the_genres_is_not_changed_once_they_are_balanced(
    tmp_path,
):
    project = small_project(
        tmp_path, **PLAIN | {"targets": ["plant", "river"], "uses_per_period": 60}
    )
    rng, rows = random.Random(0), []
    for year, number in product((1850, 1990), range(80)):
        genre = "news" if number < (10 if year < 1900 else 70) else "fiction"
        topics = {"plant": "factory" if genre == "news" else "garden"}
        topics["river"] = "water" if year < 1900 else "school"
        text = " ".join(
            f"The {word} {' '.join(rng.sample(TOPICS[topic], 6))}."
            for word, topic in topics.items()
        )
        rows.append(
            {"year": year + number % 9, "text": text, "genre": rng.choice([genre, genre.title()])}
        )
    write_csv(tmp_path / "texts.csv", rows)
    assert project.run().table("ranking")["changed"].tolist() == [1, 1]
    project.set("balance", "genre")
    ranking = project.run().table("ranking").set_index("target")
    assert ranking["changed"].to_dict() == {"river": 1, "plant": 0}
    uses = project.table("senses").query("target == 'plant'")
    cells = Counter(zip(uses["period"], uses["genre"].str.lower(), strict=True))
    assert list(cells.values()) == pytest.approx([10] * 4, abs=1)
    by_genre = project.table("metadata").query("target == 'plant' and uses > 0")
    assert by_genre[["column", "share"]].values.tolist() == [["genre", 1]] * 2
    assert "leaves out" not in project.output


@pytest.mark.parametrize(
    "data", [{"format": "table"}, {"format": "uses", "columns": {"text": "text"}}]
)
def test_the_uses_that_balance_leaves_out_are_counted_wherever_the_word_is_shown(tmp_path, data):
    project = small_project(tmp_path, **PLAIN | {"targets": ["plant"], "balance": "genre"})
    project.config["data"] = data | {"path": "texts.csv"}
    rng = random.Random(0)
    rows = [
        {"target": "plant", "year": year, "genre": genre}
        | {"text": f"The plant {' '.join(rng.sample(TOPICS['garden'], 6))}."}
        for year, genre in [(1850, "news")] * 30 + [(1990, "news")] * 9 + [(1990, "radio")] * 21
    ]
    project.config["corpus"] = {"format": "table", "path": "texts.csv"}
    write_csv(tmp_path / "texts.csv", rows)
    told = "balance leaves out the uses whose genre is not found on every side: 21 in late"
    assert told in project.call(program=("sensedrift", "check")).stdout
    (row,) = project.run().table("ranking").to_dict("records")
    assert (row["n_b"], told in row["note"]) == (9, True)
    assert "balance leaves out a kind of text" in project.output
    assert told in (tmp_path / "results/report/index.html").read_text("utf-8")


@given(st.lists(st.integers(0, 90), min_size=6, max_size=6), st.integers(1, 100))
def test_each_periods_sample_is_within_one_use_of_the_mix(sizes, limit):
    counts = dict(zip((Cell(*own) for own in product("ab", "xyz")), sizes, strict=True))
    mix = common_mix(counts)
    taken = quotas(counts, mix, dict.fromkeys("ab", limit))
    for period in "ab":
        own = {value: taken.get(Cell(period, value), 0) for value in mix}
        assert (total := sum(own.values())) <= limit
        assert all(abs(own[value] - share * total) <= 1 for value, share in mix.items())
        assert total == limit or not mix or any(own[v] == counts[period, v] for v in mix)
    assert all(taken[cell] <= counts[cell] for cell in taken)


def test_a_thin_period_does_not_take_a_genre_from_the_others():
    counts = {Cell(p, v): 50 for p, v in product("ab", "xy")} | {Cell("c", "x"): 3}
    assert common_mix(counts) == {"x": 0.5, "y": 0.5}


def test_dealing_within_strata_keeps_its_level_where_the_mix_differs():
    rng, strata = np.random.default_rng(0), np.repeat([0, 1, 0, 1], [15, 5, 5, 15])
    found = []
    for _ in range(100):
        rows = rng.normal(size=(40, 3)) + 3 * strata[:, None]
        found.append([permutation_p(rows[:20], rows[20:], rng, 50, own) for own in (strata, None)])
    within, across = np.mean(np.array(found) < 0.05, axis=0)
    assert within < 0.1 < 0.9 < across
    assert least_p(np.array([0, 0, 1]), np.array([0, 1, 1])) == pytest.approx(1 / 9)


def test_a_column_follows_the_periods_if_its_values_come_in_stretches():
    rng = random.Random(0)
    origins = [
        Origin(
            f"{year} {n}",
            Date(year, year),
            f'{{"ruler": "{(year + 3) // 8}", "party": "{year // 20 % 2}", '
            f'"genre": "{rng.random() < (0.9 if year < 1900 else 0.3)}"}}',
        )
        for year, n in product(range(1800, 2000), range(2))
    ]
    for periods in (
        {"a": (1800, 1899), "b": (1900, 1999)},
        {str(y): (y, y + 4) for y in range(1800, 2000, 5)},
    ):
        assert list(following_periods(origins, periods)) == ["party", "ruler"]
