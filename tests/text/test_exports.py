"""What other programs write: JSON, concordances, databases' dumps and Excel's cells."""

import json

import pandas as pd
import pytest
from projects import ready_made, sentences_of, survey_of, write_csv, write_files

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.text.records import Origin

ROWS = [{"year": 1850, "text": "The café."}, {"year": 1990, "text": "A mill."}]
NESTED = [{"meta": {"on": {"year": r["year"]}}, "pages": [{"text": r["text"]}]} for r in ROWS]
DOTTED = {"date": "meta.on.year", "text": "pages.text"}


def dated(source):
    return [{"year": s.origin.date.year, "text": s.text} for s in sentences_of(source)]


@pytest.mark.parametrize(
    ("files", "keys"),
    [
        ({"a.json": json.dumps(ROWS)}, {}),
        ({"a.JSON": "\ufeff" + json.dumps(ROWS, indent=2).replace("\n", "\r\n")}, {}),
        ({"a.json": json.dumps(ROWS, ensure_ascii=False).encode("utf-16")}, {"encoding": "utf-16"}),
        ({"a.jsonl": json.dumps(ROWS, indent=1)}, {}),
        ({"a.json": "\n".join(map(json.dumps, ROWS))}, {}),
        ({"a.json": json.dumps({"count": 2, "results": ROWS})}, {}),
        *(
            ({"a.json": pd.DataFrame(ROWS).to_json(orient=o)}, {})
            for o in ("columns", "index", "split")
        ),
        ({"a.json": json.dumps(pd.DataFrame(ROWS).to_dict("list"))}, {}),
        ({"a.json": json.dumps([{"date": -3786825600000, "text": "The café."}, ROWS[1]])}, {}),
        ({f"{n}.json": json.dumps(row, indent=1) for n, row in enumerate(ROWS)}, {}),
        ({"a.json": json.dumps(NESTED)}, {"columns": DOTTED}),
        ({"a.parquet": pd.DataFrame(NESTED).to_parquet()}, {"columns": DOTTED}),
    ],
)
def test_json_in_its_usual_shapes(tmp_path, files, keys):
    assert dated(Source(format="table", path=write_files(tmp_path, files), **keys)) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"text": "A."},\n', "line 3: not whole JSON"),
        ('["A text."]', "row 1: not a JSON object"),
        ("[" * 100_000, "too deep"),
        (json.dumps([{"text": "A.", "meta": {"year": 1850}}]), "the columns are: text, meta.year"),
    ],
)
def test_other_json_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        survey_of(Source(format="table", path=write_files(tmp_path, {"a.json": text})))


@pytest.mark.parametrize(
    "top",
    [
        "year;Left;KWIC;Right",
        "year;pre;keyword;post",
        "\ufeffYear;Left Context;Hit;Right Context",
        'corpus;preloaded/bnc\r\nquery;"[lemma=""life""]"\r\n'
        "year;Context before;Query item;Context after",
    ],
)
def test_a_concordance_is_a_table_of_uses(tmp_path, top):
    rows = [
        "1850;The life they lost </s><s> Their ;lives; ,  too.",
        "1990;;Life;goes on",
        "1991;(;life;)",
    ]
    path = write_files(tmp_path, {"c.csv": "\r\n".join([top, *rows])})
    ((target, uses),) = ready_made(Source(format="uses", path=path)).items()
    assert [(use.token.left, use.token.word, use.token.right) for use in uses] == [
        ("The life they lost Their ", "lives", ", too."),
        ("", "Life", " goes on"),
        ("(", "life", ")"),
    ]
    assert (target, uses[1].origin.date.year) == ("life", 1990)


def test_a_concordance_of_several_words_says_so(tmp_path):
    rows = [{"Left": "a", "Node": word, "Right": "b"} for word in ("mills", "mill", "milne")]
    survey = survey_of(Source(format="uses", path=write_csv(tmp_path / "c.csv", rows)))
    assert "taken for 2 words: mill 2, milne 1" in survey.warnings[0]
    source = Source(
        format="uses", path=write_csv(tmp_path / "c.csv", [r | {"target": "mill"} for r in rows])
    )
    assert len(ready_made(source)["mill"]) == 3


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (r"The\nplant\r\ngrew.\n\nNew\tline", ["The plant grew.", "New line"]),
        (r"The\\nplant said \"caf\u00e9\".", ['The plant said "café".']),
        ("The_x000D_\nplant.", ["The plant."]),
        (r"See C:\new\text.txt and \textbf{it}.", [r"See C:\new\text.txt and \textbf{it}."]),
    ],
)
def test_written_out_line_breaks_are_line_breaks(english, written, expected):
    assert [sentence.text for sentence in english.sentences(written, Origin("d"))] == expected


def test_they_are_in_ready_made_uses_too(tmp_path):
    rows = [
        {"target": "plant", "sentence": r"A\nplant\nhere", "span": span} for span in ("", "3:8")
    ]
    uses = ready_made(Source(format="uses", path=write_csv(tmp_path / "u.csv", rows)))["plant"]
    assert [tuple(use.token) for use in uses] == [("A\nplant\nhere", 2, 7)] * 2


def test_cells_that_excel_has_cut_off_are_counted(tmp_path):
    texts = ["a " * 16_383 + "b", "🙂" + "a" * 32_765, "a\r\n" * 16_383 + "b", "a" * 32_766]
    path = write_csv(tmp_path / "t.csv", [{"year": 1850, "text": text} for text in texts])
    (warning,) = survey_of(Source(format="table", path=path)).warnings
    assert "3 texts have exactly 32,767 characters, and were probably cut off" in warning


@pytest.mark.parametrize("end", ["\n", "\r\n", " ", r"\n"])
def test_gutenbergs_notices_are_no_part_of_a_cell(tmp_path, end):
    marks = [f"*** {edge} OF THE PROJECT GUTENBERG EBOOK THE MILL ***" for edge in ("START", "END")]
    text = end.join(["This eBook is for anyone.", marks[0], "A mill.", marks[1], "The licence."])
    path = write_csv(tmp_path / "t.csv", [{"year": 1850, "text": text}])
    assert dated(Source(format="table", path=path)) == [{"year": 1850, "text": "A mill."}]
