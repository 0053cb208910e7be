"""A table about a corpus's files."""

import gzip
import json
import zipfile
from io import BytesIO

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import SVD, Project, ready_made, sentences_of, survey_of, write_files

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.store.keys import key_of
from sensedrift.text.formats.entries import Contents
from sensedrift.text.formats.file_names import FileNames
from sensedrift.text.records import Date

TEXTS = {"t/mill.txt": "The mill stood.", "t/sub/Brücke.txt": "A bridge fell."}
ROWS = [
    ["File", "Year", "Author", "Title", "Genre"],
    ["mill.txt", "1850", "Miller, Ann", "The Mill", "novel"],
    ["Brücke.txt", "1990", "", "Bridges", "essay"],
]
CLEAN = {
    "mill.txt": (1850, "Miller, Ann: The Mill", {"genre": "novel"}),
    "sub/Brücke.txt": (1990, "Bridges", {"genre": "essay"}),
}


def table(rows=ROWS, separator="\t", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def named(first, second):
    return table([ROWS[0], [first, *ROWS[1][1:]], [second, *ROWS[2][1:]]])


def workbook():
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0]).astype({"Year": int})
    frame.to_excel(packed := BytesIO(), startrow=2, startcol=1)
    return packed.getvalue()


def source_in(folder, files, **keys):
    write_files(folder, files)
    return Source(**{"format": "text", "path": folder / "t"} | keys)


def described(source):
    origins = {sentence.origin for sentence in sentences_of(source)}
    return {o.document: (o.date.year, o.citation, json.loads(o.metadata)) for o in origins}


def warnings_of(source):
    Contents(source, warnings := [])
    return warnings + survey_of(source).warnings


@pytest.mark.parametrize(
    "files",
    [
        {"t/metadata.tsv": table()},
        {"metadata.tsv": table()},
        {"t/Metadata.CSV": "\ufeff" + table(separator=";", end="\r\n")},
        {"t/metadata.csv": "Our books, 1850-1990\n\n" + table(separator=";") + ";;;;\n"},
        {"t/metadata.csv": pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_csv()},
        {"t/metadata.txt": table()},
        {"t/metadata.tsv.gz": gzip.compress(table().encode())},
        {"metadata.xlsx": workbook()},
        {"metadata.json": json.dumps([dict(zip(ROWS[0], r, strict=True)) for r in ROWS[1:]])},
        {"metadata.tsv": table().replace("File\tYear", "Dateiname\tJahr")},
        {"metadata.tsv": table([row[::-1] for row in ROWS])},
        {"metadata.tsv": named("MILL", "Bru\u0308cke")},
        {"metadata.tsv": named("t/mill.xml", "./sub/Brücke")},
        {"metadata.tsv": named("C:\\Users\\x\\t\\mill.txt", "sub\\Brücke.txt")},
        {"t/metadata.tsv": table(ROWS[:2]), "t/sub/metadata.tsv": table(ROWS[::2])},
        {"t/metadata.tsv": table(), "metadata.tsv": table().replace("1850", "1700")},
    ],
)
def test_a_catalogue_is_found_and_read_however_it_was_saved(tmp_path, files):
    source = source_in(tmp_path, TEXTS | files, metadata="genre")
    assert (described(source), warnings_of(source)) == (CLEAN, [])


def test_the_config_names_the_table_and_its_columns(tmp_path):
    rows = [["Signatur", "Erstdruck", "Von", "Werk", "genre"], *ROWS[1:]]
    files = TEXTS | {"t/books.txt": table(rows).encode("utf-16")}
    columns = {"file": "signatur", "date": "Erstdruck", "author": "Von", "title": "Werk"}
    keys = {"catalogue": [tmp_path / "t/books.txt"], "encoding": "utf-16", "metadata": "genre"}
    assert described(source_in(tmp_path, files, columns=columns, **keys)) == CLEAN
    assert list(
        described(source_in(tmp_path, {}, columns=columns, where={"von": "miller, ann"}, **keys))
    ) == ["mill.txt"]


def test_a_catalogue_inside_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        for name, text in (TEXTS | {"t/metadata.csv": table(separator=";")}).items():
            archive.writestr(name, text)
    found = described(Source(format="text", path=tmp_path / "c.zip", metadata="genre"))
    assert found == {f"c.zip/t/{name}": about for name, about in CLEAN.items()}


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        (["001.txt", "002.txt"], ["1", "2"]),
        (["1848_DEU010.txt", "1902_DEU011.txt"], ["DEU010", "deu011"]),
        (["vol_a/1.txt", "vol_b/1.txt"], ["vol_a", "vol_b/"]),
        (["a/x.txt", "b/x.txt"], ["a/x", "b/x.txt"]),
        (["St. John.txt", "St. Mark.txt"], ["St. John", "St. Mark"]),
    ],
)
def test_other_ways_to_name_a_file(tmp_path, names, cells):
    files = {f"t/{name}": "A mill." for name in names} | {"metadata.tsv": named(*cells)}
    assert [described(source_in(tmp_path, files))[name][0] for name in names] == [1850, 1990]


@given(st.lists(st.text("abc1", min_size=1, max_size=4), min_size=2, unique=True), st.data())
def test_each_row_finds_its_own_file_in_any_order(stems, data):
    order = data.draw(st.permutations(range(len(stems))))
    spell = st.sampled_from(["{}", "{}.txt", "t/{}", "D:\\old\\{}.TXT", "{}.pdf"])
    cells = [data.draw(spell).format(stems[n]) for n in order]
    columns = {"genre": [stems[0]] * len(stems), "name": cells}
    best = FileNames([f"t/{stem}.txt" for stem in stems]).best(columns)
    assert best == [("name", [{n} for n in order], False)]


@pytest.mark.parametrize(
    ("names", "text"),
    [
        (["1.txt", "2.txt"], '"","name","year"\n"1","2.txt",1990\n"2","1.txt",1850'),
        (["001.txt", "002.txt"], "ID,filename,year\n1,2,1990\n2,1,1850"),
        (["a/x.txt", "b/x.txt"], "folder,file,year\na,x.txt,1850\nb,x.txt,1990"),
        (["a.txt", "b.txt"], "file,date,publication year\na,2021-03-04,1850\nb,2021-03-04,1990"),
        (["a.txt", "b.txt"], "file,Geburtsjahr,Druckjahr\na,1800,1850\nb,1950,1990"),
        (["a.emma.txt", "1990.txt"], "file,year\na.emma,1850\na.persuas.txt,1700"),
    ],
)
def test_no_file_gets_another_row_or_another_date(tmp_path, names, text):
    files = {f"t/{name}": "A mill." for name in names} | {"metadata.csv": text}
    assert [described(source_in(tmp_path, files))[name][0] for name in names] == [1850, 1990]


def test_two_columns_of_numbers_that_disagree_are_refused(tmp_path):
    files = {"t/1.txt": "A.", "t/2.txt": "B.", "metadata.csv": "No,Text,year\n1,2,1990\n2,1,1850"}
    with pytest.raises(InputError, match='"no" and "text" both seem to name the files'):
        survey_of(source_in(tmp_path, files))


def test_files_without_a_row_and_rows_without_a_file_are_reported(tmp_path):
    files = TEXTS | {
        "t/1900_new.txt": "A new one.",
        "metadata.tsv": table() + "other/mill.txt\t1700\n",
    }
    assert warnings_of(source := source_in(tmp_path, files)) == [
        'metadata.tsv: 1 rows name no file that is read, such as row 4, "other/mill.txt".',
        "data: 1 files have no row in the catalogue, such as 1900_new.txt.",
    ]
    assert [about[0] for _, about in sorted(described(source).items())] == [1900, 1850, 1990]


@pytest.mark.parametrize(
    ("files", "keys", "message"),
    [
        ({"t/new.txt": "A."}, {}, "new.txt has no clear date. It has no row in metadata.tsv"),
        ({"t/sub/mill.txt": "A."}, {}, "can be mill.txt or sub/mill.txt"),
        ({"metadata.tsv": table() + "mill\t1851\n"}, {}, "row 4: mill.txt is also in .* row 2"),
        ({"metadata.tsv": table().replace("1850", "spring")}, {}, 'row 2: .* date "spring"'),
        ({"metadata.tsv": table().replace("1850", "NA")}, {}, "Its row in metadata.tsv gives none"),
        ({"metadata.tsv": named("x", "y")}, {}, "no column of metadata.tsv has the names"),
        ({"metadata.tsv": table().encode("cp1252")}, {}, "name its encoding"),
        ({}, {"catalogue": []}, "has no clear date"),
        ({}, {"metadata": "genres"}, 'no column is called "genres". Did you mean "genre"'),
        ({}, {"columns": {"author": "autor"}}, 'no column is called "autor"'),
    ],
)
def test_what_is_unclear_is_refused(tmp_path, files, keys, message):
    with pytest.raises(InputError, match=message):
        survey_of(source_in(tmp_path, TEXTS | {"metadata.tsv": table()} | files, **keys))


def test_only_a_plain_column_of_dates_overrules_a_name(tmp_path):
    files = {"t/1850_a.txt": "A.", "t/b.txt": "B."}
    rows = "id,{},author-birth\n1850_a,1700,1650\nb,1990,1950\n"
    source = source_in(tmp_path, files | {"metadata.csv": rows.format("reference-year")})
    assert set(survey_of(source).dates) == {Date(1850, 1850), Date(1990, 1990)}
    source = source_in(tmp_path, {"metadata.csv": rows.format("date")})
    assert set(survey_of(source).dates) == {Date(1700, 1700), Date(1990, 1990)}
    assert "overrules the dates in 1 documents" in warnings_of(source)[0]


def test_an_unrelated_table_or_text_changes_nothing(tmp_path):
    files = {
        "t/1850.txt": "A.",
        "t/1990/metadata.txt": 'A "note, or\nso.',
        "metadata.csv": "a,b\n1,2",
    }
    source = source_in(tmp_path, files)
    assert sorted(described(source)) == ["1850.txt", "1990/metadata.txt"]
    assert "so it is not used" in warnings_of(source)[0]


@pytest.mark.parametrize(
    ("kind", "name", "content"),
    [
        ("tei", "a.xml", "<TEI><teiHeader/><text><body><p>A mill.</p></body></text></TEI>"),
        ("conllu", "a.conllu", "1\tmill\tmill\tNOUN\t_\t_\t0\troot\t_\t_\n"),
        ("ukwac", "a.vrt", "<text>\n<s>\nmill\tNN\tmill\n</s>\n</text>\n"),
        (
            "alto",
            "a.xml",
            '<alto><TextBlock><TextLine><String CONTENT="A"/></TextLine></TextBlock></alto>',
        ),
        ("coha", "a.txt", "A mill ."),
        ("dta", "a.tabs", "%%$DDC:index[0]=Token w\nMühle\n"),
        ("table", "a.csv", "text\nA mill.\n"),
        ("uses", "a.csv", "target,sentence\nmill,A mill.\n"),
    ],
)
def test_every_format_of_files_takes_one(tmp_path, kind, name, content):
    files = {f"t/{name}": content, "t/metadata.csv": "file,year,region\na,1850,north\n"}
    source = source_in(tmp_path, files, format=kind, metadata="region", where={"region": "North"})
    (first,) = ready_made(source)["mill"] if kind == "uses" else sentences_of(source)
    assert (first.origin.date.year, first.origin.written("region")) == (1850, "north")
    assert survey_of(source).dates == {first.origin.date: 1}


def test_only_an_edit_of_a_cell_that_is_read_changes_the_key(tmp_path):
    data = {"format": "text", "path": "t"}
    project = Project(tmp_path, data=data, language="en", targets=["mill"], models={"svd": SVD})

    def key(text):
        write_files(tmp_path, TEXTS | {"metadata.tsv": text})
        plan = project.plan()
        assert str(tmp_path / "metadata.tsv") in plan.checksums
        return key_of(plan.text(plan.config.data, plan.files["data"])), list(plan.periods)

    assert (
        key(table()) == key(table().replace("novel", "tale")) == key(table(ROWS[:1] + ROWS[:0:-1]))
    )
    assert key(table())[0] != key(table().replace("Ann", "Anne"))[0]
    assert key(table().replace("1850", "1851"))[1] == ["1851", "1990"]


def test_the_german_novels_as_they_are(real_data):
    keys = {"groups": "author-gender", "metadata": ["author-gender", "author"]}
    source = Source(format="text", path=real_data / "eltec_deu/texts", **keys)
    listed = pd.read_csv(real_data / "eltec_deu/metadata.tsv", sep="\t")
    rows = [
        about.cells for entries in Contents(source).listed.values() for about in entries.values()
    ]
    assert sorted(row.get("author", "") for row in rows) == sorted(
        listed["author-name"].str.strip()
    )
    assert sorted(row["author gender"] for row in rows) == sorted(listed["author-gender"])
