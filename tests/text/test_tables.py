"""Tables, target lists and gold files as people save them."""

import gzip
import json
import unicodedata
from datetime import date

import openpyxl
import pandas as pd
import pytest
from projects import sentences_of, survey_of

from sensedrift.config.sources import Source, Target
from sensedrift.errors import InputError
from sensedrift.text.dates import parse_date
from sensedrift.text.files import opening as files
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.gold.word_lists import read_gold, read_targets

CLEAN = 'year,text\n1850,"A café, he said."\n1990,"""No"" is a word."\n'
EXPECTED = [(1850, "A café, he said."), (1990, '"No" is a word.')]
ROWS = [{"year": year, "text": text} for year, text in EXPECTED]


def saved(tmp_path, content, name="t.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / name


def read(path, **settings):
    found = sentences_of(Source(format="table", path=path, **settings))
    return [(sentence.origin.date.year, sentence.text) for sentence in found]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        unicodedata.normalize("NFD", CLEAN),
        'sep=;\nYear ; TEXT\n1850;A café, he said.\n;\n\n1990;"""No"" is a word."\n',
        "My corpus, version 2\n\n" + CLEAN,
        "Text\n\n" + CLEAN,
        CLEAN.replace("\n1990", "\n\ufeffyear,text\n1990"),
        'year\ttext\tnote\tnote\n1850\tA café, he said.\tx\n1990\t"No" is a word.\n',
        'year\ttext\n1850\tA café, he said.\n1990\t"No" is a word.\n',
        'year\ttext\n1850\t"A café,\nhe said."\n1990\t"""No"" is a word."\n',
        'date,text,,\n3 May 1850,"A café, he said.",,\ndate,text,,\n1990.0,"""No"" is a word."\n',
    ],
)
def test_a_table_as_people_save_it(tmp_path, content):
    assert read(saved(tmp_path, content)) == EXPECTED


def test_other_kinds_of_table(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ["Letters"],
        [],
        ["Date", "Text"],
        [1850, ROWS[0]["text"]],
        [date(1990, 2, 1), ROWS[1]["text"]],
    ]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    pd.DataFrame(ROWS).to_parquet(tmp_path / "t.parquet")
    saved(tmp_path, "\n\n".join(map(json.dumps, ROWS)), "t.jsonl")
    saved(tmp_path, gzip.compress(CLEAN.encode()), "t.CSV.gz")
    for name in ["t.xlsx", "t.parquet", "t.jsonl", "t.CSV.gz"]:
        assert read(tmp_path / name) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_an_encoding_is_named_and_never_guessed(tmp_path, encoding):
    path = saved(tmp_path, CLEAN.encode(encoding))
    with pytest.raises(InputError, match=r"t\.csv is not UTF-8.*data\.encoding"):
        read(path)
    assert read(path, encoding=encoding) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "year,text\n1850,a\nspring,b\n",
            r'row 3: cannot read the date "spring".*data\.columns\.date',
        ),
        ("year,text\n,a\n", "row 2: there is no year or date .the columns are: year, text"),
        ("date,text\n1/2/03,a\n", "cannot read the date"),
        ("year,text\n1850,a, b\n", "row 2: 3 cells under 2 columns"),
        ('year,text\n1850,"a\n1990,b\n', "row 2: a quotation mark is not closed"),
        ("year,body\n1850,a\n", r'no column is called "text".*data\.columns'),
        ("year,text,,\n1850,a, b, c\n", "row 2: 4 cells under 2 columns"),
        ('year\ttext\tnote\n1850\t"a\tx\n1950\tb\n1951\tc"\ty\n', "row 2: a quotation mark"),
        ("year,text\n0000-00-00,a\n", "cannot read the date"),
        ("year,text,Text\n1850,a,b\n", "two columns"),
    ],
)
def test_a_doubtful_table_names_the_row_and_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path, content))


def test_columns_are_mapped_carried_and_filtered(tmp_path):
    path = saved(tmp_path, "Jahr,Body,Genre,id\n1850,One.,News,a\n1851,Two.,poem,b\n")
    columns = {"text": "body", "date": "jahr"}
    source = Source(
        format="table", path=path, columns=columns, metadata="genre", where={"genre": "news"}
    )
    (sentence,) = sentences_of(source)
    assert (sentence.text, sentence.origin.document, sentence.origin.metadata) == (
        "One.",
        "a",
        '{"genre": "News"}',
    )


def test_rows_that_are_left_out_are_counted(tmp_path):
    path = saved(tmp_path, "year,text\n1850,a\nn.d.,b\n,c\n1990,\n")
    survey = survey_of(Source(format="table", path=path, undated="skip"))
    assert survey.dates.total() == 1
    assert [warning.split(": ")[-1] for warning in survey.warnings] == [
        "left out 2 rows that have no usable date.",
        "left out 1 rows that have no text.",
    ]


def test_a_line_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 100)
    with pytest.raises(InputError, match="line 2: more than 100 characters"):
        read(saved(tmp_path, "year,text\n1850," + "a" * 200))


@pytest.mark.parametrize(
    "written",
    [
        "1850",
        "1850.0",
        "1,850",
        "1850-03-01",
        "01/03/1850",
        "1.3.1850",
        "March 1, 1850",
        "18500301",
        "c. 1850",
        "1850-03-01T10:20:30.1234+0100",
    ],
)
def test_a_date_in_any_spelling_gives_its_year(written):
    assert parse_date(written)[:2] == (1850, 1850)


def test_ranges_and_non_dates():
    assert [parse_date(text)[:2] for text in ["1850s", "1810–1860", "-106"]] == [
        (1850, 1859),
        (1810, 1860),
        (-106, -106),
    ]
    assert [parse_date(text) for text in ["50", "43831", "1/2/03", "1860-1810", "9999"]] == [
        None
    ] * 5


@pytest.mark.parametrize(
    "content",
    [
        "word\nnaïve\ngold mine\no'clock\n",
        unicodedata.normalize("NFD", "\ufeffword \r\n\r\nnaïve\r\n gold  mine\r\no’clock"),
        "My list\nTarget\nword\nnaïve\ngold mine\no'clock\n",
        '# A comment\nWord;Comment\nword;\nnaïve;why, not\n"gold mine";\n;\no\'clock;\n',
    ],
)
def test_a_target_list_as_people_save_it(tmp_path, content):
    targets = read_targets(Sheet(saved(tmp_path, content), None, "targets"), [])
    assert [target.name for target in targets] == ["word", "naïve", "gold mine", "o'clock"]


def test_a_target_table_gives_forms_pos_and_case(tmp_path):
    path = saved(
        tmp_path, "target\tforms\tPOS\tCase sensitive\nlabour\tlabour, labor\tNoun\t\nUS\t\t\tyes\n"
    )
    assert read_targets(Sheet(path, None, "targets"), []) == [
        Target(name="labour", forms=["labour", "labor"], pos="noun"),
        Target(name="US", case_sensitive=True),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "null\t0.25\ngold mine\t1\n",
        "\ufeffMy gold\r\nword;score\r\nnull;0,25\r\n;\r\ngold mine;1,0\r\n",
        'null,"0,25"\ngold mine,1\n',
        "null 0.25\ngold mine  1\n",
        "null 0,25\ngold mine  1,0\n",
    ],
)
def test_a_gold_file_as_people_save_it(tmp_path, content):
    assert read_gold(Sheet(saved(tmp_path, content), None, "gold"), "graded", []) == {
        "null": 0.25,
        "gold mine": 1,
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\t1\nb\t0.5\n", "row 2: binary gold is 0 or 1"),
        ("a\t1\nb\tmaybe\n", "row 2: expected a target and one number"),
        ("a\tNA\nb\t1\n", "row 1: expected a target and one number"),
        ("a\tabout 1\nb\t1\n", "row 1: expected a target and one number"),
        ("a\t1\na\t0\n", "another value"),
        ("a\t1\t0\n", "no line has just a target and a number"),
    ],
)
def test_doubtful_gold_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_gold(Sheet(saved(tmp_path, content), None, "gold"), "binary", [])


def test_cells_that_are_lists_bytes_or_broken_unicode(tmp_path):
    pd.DataFrame({"year": [1850], "text": ["Café.".encode()]}).to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet") == [(1850, "Café.")]
    assert read(saved(tmp_path, '{"year": 1850, "text": ["A", "b."]}', "t.jsonl")) == [
        (1850, "A b.")
    ]
    with pytest.raises(InputError, match="row 1: a cell holds broken Unicode"):
        read(saved(tmp_path, r'{"year": 1850, "text": "cut \ud83d"}', "t.jsonl"))


def test_a_target_among_others_is_not_taken_for_a_header(tmp_path):
    with pytest.raises(InputError, match="add the header"):
        read_targets(
            Sheet(saved(tmp_path, "plant,noun\nname,noun\ntree,noun"), None, "targets"), []
        )
