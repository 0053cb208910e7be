"""Dates in names, which depend on their siblings, and dates among other words in a cell."""

import re

import pytest
from projects import SVD, Project, survey_of, write_files
from pydantic import ValidationError

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.store.keys import key_of
from sensedrift.study.planning import plan as planning
from sensedrift.text.dates import parse_date
from sensedrift.text.formats.reading import read_corpus
from sensedrift.text.path_dates import path_dates

NAMES = {
    "doc_1850 doc_1950": "1850 1950",
    "scan_1850 scan_1851 scan_1950": "1850 1851 1950",
    "ms_1850": "1850",
    "Smith_J_P_1850 letter.May1950": "1850 1950",
    "1850-7 1850-8 1950-8": "1850 1850 1950",
    "1850-8": "1850",
    "1914-18 1939-45": "1914-1918 1939-1945",
    "report_1998-99 report_1999-00 report_2000-01": "1998-1999 1999-2000 2000-2001",
    "1900-09 1910-19": "1900-1909 1910-1919",
    "1850-03 1901-05 1910-11 1914-18": "1850 1901 1910 1914-1918",
    "1901-57 1901-58 1950-13": "1901 1901 1950",
    "1901-57 1960-33": "1901 1960",
    "1914-15 1914-16 1916-20 1903-05": "1914-1915 1914-1916 1916-1920 1903-1905",
    "1901-57 1901-58": "? ?",
    "1901-57 1902-88": "? ?",
    "1901/1901-57 1914/1914-18": "1901 1914",
    "speech_1990 speech_1991 speech_1992 speech_1993": "1990 1991 1992 1993",
    "Beowulf_1000 Chaucer_1387 Malory_1485": "1000 1387 1485",
    "1000-1050 1050-1100 1100-1150": "1000-1050 1050-1100 1100-1150",
    "1001-1020 1021-1100": "? ?",
    "letter_1001 letter_1002 letter_1003 letter_1004": "? ? ? ?",
    "letter_1201 letter_1202 letter_1203": "? ? ?",
    "Smith_1001 Jones_1017 Lee_1242": "? ? ?",
    "scan_1850 scan_1851 scan_1852": "? ? ?",
    "doc_1342 doc_1952": "? ?",
    "1342-0 1661-0 1952-8": "? ? ?",
    "84 1661 1952 2701": "? ? ? ?",
    "1850/letter_1001 1850/letter_1002 1950/letter_1003": "1850 1850 1950",
    "1850/1 1850/2 1950/3 1950/4": "1850 1850 1950 1950",
    "1001_1850 1002_1920 1003_1855": "1850 1920 1855",
    "fic_1849_7218 fic_1839_1484 fic_1992_394666 fic_1900_1901": "1849 1839 1992 1900",
    "1850_doc_1934 1950_scan1901": "1850 1950",
    "Emma_1815 Ulysses_1922 Catch_22 Fahrenheit_451": "1815 1922 ? ?",
    "Austen_1813_2 Vol_2_1850 Part_3_1860": "1813 1850 1860",
    "1850_a 1950_b 01_preface 02_notes 0000_c": "1850 1950 ? ? ?",
    "1950/letter_1849 1960/letter_1960": "? 1960",
    "Orwell_1949_novel_1984": "?",
}
CELLS = {
    **dict.fromkeys(
        [
            *("Post, 3 May 1850", "Evening Post 1850", "Post, No. 1234, 3 May 1850"),
            *("Letter by Mary Smith, 1850", "Brief nach Berlin, 3. Mai 1850", "A. C. Smith, 1850"),
            *("3 May 1850 by post", "3 May 1850, p. 1901", "The Morning After, 1850"),
        ],
        "1850",
    ),
    "1850 until 1860": "1850-1860",
    **dict.fromkeys(
        [
            *("post 1850", "Post-1850", "pre1900", "by May 1850", "vor dem 3. Mai 1850"),
            *("not before 1850", "1850 or later", "bis 1850", "1400s BC", "BC 1400"),
        ],
        "?",
    ),
}


def years(date):
    return "-".join(map(str, dict.fromkeys(date[:2]))) if date else "?"


def files(names):
    return [f"{name}.txt" for name in names.split()]


@pytest.mark.parametrize(("names", "expected"), NAMES.items())
def test_a_name_is_judged_by_its_siblings(names, expected):
    for paths in files(names), files(names)[::-1]:
        dates = path_dates(paths)
        assert " ".join(years(dates[path].date) for path in files(names)) == expected


@pytest.mark.parametrize("names", [names for names in NAMES if NAMES[names].startswith("?")])
def test_each_pattern_that_an_error_offers_gives_what_it_says(tmp_path, names):
    folder = write_files(tmp_path, {name: f"A {name}." for name in files(names)})
    with pytest.raises(InputError, match="no clear date") as refusal:
        survey_of(Source(format="text", path=folder))
    refused = re.match(rf"{folder}/(\S+)", str(refusal.value))[1]
    offers = re.findall(r'from (\S+), set data\.date_pattern: "(.*?)"', str(refusal.value))
    assert offers
    for promised, pattern in offers:
        assert years(path_dates(files(names), [pattern])[refused].date) == promised


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("????YYYY", "a/03051850.txt.gz", "1850"),
        ("YYYY*", "185003.txt", "1850"),
        ("*YYYY", "a31850.txt", "?"),
        ("annal_YYYY.txt", "Annal_950.txt", "950"),
        ("YYYY-YY", "1895-05.txt", "1895-1905"),
        ("YYYYs/*", "1850s/a/1901.txt", "1850-1859"),
        ("(YYYY) *", "(1850) 1984.txt", "1850"),
    ],
)
def test_a_pattern_says_where_the_year_is(pattern, path, expected):
    assert years(path_dates([path], [pattern])[path].date) == expected


def test_a_pattern_without_a_year_or_a_file_is_refused(tmp_path):
    folder = write_files(tmp_path, {"doc_1850.txt": "A cat."})
    with pytest.raises(ValidationError, match="needs YYYY"):
        Source(format="text", path=folder, date_pattern="doc_YY")
    with pytest.raises(InputError, match=r"fits no file, such as doc_1850\.txt"):
        survey_of(Source(format="text", path=folder, date_pattern="dok_YYYY"))


@pytest.mark.parametrize(("written", "expected"), CELLS.items())
def test_only_a_word_that_bounds_the_date_leaves_it_open(written, expected):
    assert years(parse_date(written)) == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    {
        "No. 1234": None,
        "n.p. 1850": (1850, 1850),
        "Vol. 1234 (1850)": (1850, 1850),
        "3 May 1850 (reprinted 1920)": None,
        "1850, second edition 1920": None,
        "[1850]-[1860]": (1850, 1860),
        "May 3, 1850 - June 4, 1851": (1850, 1851),
        "1899/00": (1899, 1900),
        "1850s-60s": (1850, 1869),
        "ab 1850": None,
        "1850+": None,
    }.items(),
)
def test_a_number_or_a_later_edition_in_a_cell_is_no_part_of_its_date(written, expected):
    date = parse_date(written)
    assert (date and (date.year, date.last_year)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        {"scan_19980304_1530.txt": (1998, 1998), "scan_20200304_1230.txt": (2020, 2020)},
        {"IMG_20190304_1530.txt": None},
        {"scan_1850_1200.txt": None, "scan_1900_1601.txt": None},
        {"report_1950.txt": (1950, 1950), "report_1999-00.txt": (1999, 2000)},
    ],
)
def test_a_time_or_a_page_in_a_name_is_not_its_year(expected):
    dates = {name: found.date for name, found in path_dates(expected).items()}
    assert {name: d and (d.year, d.last_year) for name, d in dates.items()} == expected


def test_a_job_and_its_key_follow_the_names_in_other_jobs(tmp_path, monkeypatch, english):
    monkeypatch.setattr(planning, "_GROUP_BYTES", 1)
    data = {"format": "text", "path": "t"}
    project = Project(tmp_path, data=data, language="en", targets=["cat"], models={"svd": SVD})

    def first_job(*added):
        write_files(tmp_path, {f"t/{name}.txt": f"The cat of {name} sat." for name in added})
        plan = project.plan()
        text = plan.text(plan.config.data, plan.file_groups["data"][0])
        (part,) = read_corpus(text.source, text.paths, english, text.listed)
        return key_of(text), part.origins["last_year"].to_pylist()

    key, last_years = first_job("1901-57", "1990")
    assert last_years == [1957]
    assert first_job("1995") == (key, [1957])
    other_key, last_years = first_job("1960-33")
    assert last_years == [1901]
    assert other_key != key
