"""No ranking says "changed" without the test, and no word is hidden behind a weaker comparison."""

import random
import re

import pandas as pd
import pytest
from projects import SVD, TOPICS, Project, scores_frame, write_csv

from sensedrift.change.ranking import by_word, ranking
from sensedrift.change.settings import Rule
from sensedrift.config.schema import Config
from sensedrift.report.story import Story
from sensedrift.senses.documents import TOO_MANY_WORDS

ROW = {"model": "m", "role": "target", "measure": "apd", "period_a": "a", "period_b": "b"}
CHANGE = {"fdr": 0.05, "percentile": 75}


def ranked(rows, verdict):
    rule = Rule(model="m", measure="apd", verdict=verdict, **CHANGE)
    return ranking(scores_frame([ROW | row for row in rows]), rule)


@pytest.mark.parametrize(
    ("row", "changed", "why"),
    [
        ({"changed": 1, "q": 0.01}, 1, "changed from"),
        ({"changed": 1, "q": 0.47}, 0, "chance could explain"),
        ({"changed": 0, "q": 0.01}, 0, "does not stand out"),
        ({"changed": 1}, None, "undecided"),
        ({"changed": 1, "q": 0.1, "note": TOO_MANY_WORDS}, None, "so many words"),
    ],
)
def test_a_threshold_is_confirmed_by_the_test_unless_it_is_named(row, changed, why):
    rows = [{"target": "w", "score": 0.5, "rule": "above_target_mean"} | row]
    table = ranked(rows, "confirmed")
    assert table["changed"].tolist() == [pd.NA if changed is None else changed]
    story = Story(table, None, CHANGE, grouped=False)
    assert why in story.opening("w", 1)
    assert changed is None or re.search("q is below 0.05.*above the mean of the words", story.rule)
    assert ranked(rows, "apd")["changed"].tolist() == [row["changed"]]


@pytest.mark.parametrize(
    "given",
    [
        {"data": {"format": "uses", "path": "."}, "models": {"m": SVD}},
        {"data": {"format": "sotu"}, "models": {"m": {"kind": "procrustes"}}},
        {"data": {"format": "sotu"}, "change": {"measure": "jsd_ward"}},
    ],
)
def test_every_default_verdict_asks_for_the_test(given):
    assert Config.model_validate(given).verdict == "confirmed"


def test_a_word_whose_highest_comparison_is_undecided_is_undecided():
    no = {"changed": 0, "rule": "significant", "q": 0.5}
    rows = [
        {"target": "top", "score": 0.9},
        {"target": "top", "score": 0.1, "period_b": "c"} | no,
        {"target": "other", "score": 0.5} | no,
        {"target": "other", "score": 0.4, "period_b": "c"},
        {"target": "other", "period_b": "d"},
    ]
    table = ranked(rows, "significance")
    assert by_word(table)["score"].tolist() == [0.9, 0.5]
    story = Story(table, None, CHANGE, grouped=False)
    assert story.headline() == "0 of 2 words changed, and 1 is undecided."
    assert story.opening("top", 2).endswith("from a to b is undecided.")
    assert list(story.standing("top")) == ["Its score is number 1 of 2."]
    assert story.opening("other", 2).endswith("1 of its 2 comparisons is undecided.")


def test_uses_of_one_period_that_are_split_at_random_do_not_change(tmp_path):
    rng, vocabulary = random.Random(0), [word for topic in TOPICS.values() for word in topic]
    rows = [
        {"target": word, "year": rng.choice([1850, 1990]), "document": f"{word}{n}"}
        | {"sentence": f"The {word} {' '.join(rng.sample(vocabulary[: 8 + 2 * place], 5))}."}
        for place, word in enumerate(["plant", "river", "teacher", "tree", "hammer", "cloud"])
        for n in range(30)
    ]
    project = Project(tmp_path, data={"format": "uses", "path": "uses.csv"}, models={"svd": SVD})
    write_csv(tmp_path / "uses.csv", rows)
    table = project.run().table("ranking")
    assert table["changed"].tolist() == [0] * 6
    assert set(table["rule"]) == {"significant_and_above_target_mean"}
    assert "0 of 6 words changed" in project.output
    by_threshold = project.table("scores").query("measure == 'apd'")
    assert set(by_threshold["rule"]) == {"above_target_mean"} and by_threshold["changed"].any()
    assert project.table("timing").loc[:, "period_a":"lost"].isna().all(axis=None)
