"""Presidents who share a surname."""

import pytest
from projects import SVD, Project, survey_of

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.text.formats.reading import check_where


def test_namesakes_are_told_apart():
    asked = ["adams", "Johnson", "Roosevelt", "Bush", "Harrison", "Abraham Lincoln"]
    source = Source(format="sotu", where={"President": asked}, groups="president")
    first_years = {date.period: date.year for date in sorted(survey_of(source).dates)[::-1]}
    assert first_years == {
        "John Adams": 1797,
        "John Quincy Adams": 1825,
        "Lincoln": 1861,
        "Andrew Johnson": 1865,
        "Harrison": 1889,
        "Theodore Roosevelt": 1901,
        "Franklin D. Roosevelt": 1934,
        "Lyndon B. Johnson": 1964,
        "George H.W. Bush": 1990,
        "George W. Bush": 2002,
    }


def test_a_surname_is_refused_only_where_it_means_two(tmp_path):
    data = {"format": "sotu", "where": {"president": "Roosevelt"}}
    periods = {"early": [1930, 1939], "late": [1940, 1950]}
    project = Project(tmp_path, data=data, periods=periods, targets=["war"], models={"svd": SVD})
    assert project.plan().documents == {"early": 6, "late": 6}
    project.set("periods.early", [1900, 1939])
    with pytest.raises(InputError, match=r"is Franklin D\. Roosevelt and Theodore Roosevelt"):
        project.plan()
    project.set("data.where.party", "Democratic")
    assert project.plan().documents == {"early": 6, "late": 6}
    both = {"president": ["Theodore Roosevelt", "Franklin D. Roosevelt"]}
    check_where(source := Source(format="sotu", where=both), {"all": (1900, 1950)})
    assert survey_of(source).dates.total() == 20
