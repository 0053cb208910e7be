"""Word documents, PDFs, ALTO, and news databases' exports."""

import gzip
import zipfile

import pytest
from office import SCAN, pdf_file, run, word_file
from projects import sentences_of, survey_of, write_files

from sensedrift.cli.configs import comparison
from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.text.formats.entries import source_files


def source_in(folder, files, **keys):
    return Source(**{"format": "text", "path": write_files(folder, files)} | keys)


def texts(source):
    return [sentence.text for sentence in sentences_of(source)]


def test_a_word_document_is_read_as_it_would_be_printed(tmp_path):
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    content = word_file(
        *["A heading"] * 9,
        run("A note.") + '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>1</w:t></w:r>'
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden.</w:t></w:r>",
        run("The pl") + f"<w:hyperlink>{run('ant')}</w:hyperlink>" + run(" grew."),
        f"{run('It was ')}<w:del><w:r><w:delText>not </w:delText></w:r></w:del>"
        f"<w:ins>{run('very ')}</w:ins><w:moveFrom>{run('old ')}</w:moveFrom>{run('tall.')}",
        "<w:r><w:t>One</w:t><w:br/><w:t>line</w:t><w:tab/><w:t>of a well</w:t><w:noBreakHyphen/>"
        "<w:t>known po</w:t><w:softHyphen/><w:t>em.</w:t><w:instrText>PAGE</w:instrText></w:r>",
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        "</mc:AlternateContent></w:r>",
    )
    assert texts(source_in(tmp_path, {"1850 notes.DOCX": content, "~$50 notes.docx": b"lock"})) == [
        *["A heading"] * 9,
        *("A note.", "The plant grew.", "It was very tall."),
        *("One line of a well-known poem.", "In a box."),
    ]


def test_a_zip_bomb_is_refused_before_it_is_unpacked(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "1850.docx", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("word/document.xml", "w") as member,
    ):
        member.write(b"<w:p/>" * 5_000_000)
    with pytest.raises(InputError, match="would unpack to 29 MB"):
        survey_of(Source(format="text", path=tmp_path))
    write_files(tmp_path, {"t.xlsx": (tmp_path / "1850.docx").read_bytes()})
    with pytest.raises(InputError, match="would unpack to 29 MB"):
        survey_of(Source(format="table", path=tmp_path / "t.xlsx"))


@pytest.mark.parametrize("name", ["1850.docx", "1850.pdf"])
@pytest.mark.parametrize(
    "content", [b"", b"\xd0\xcf\x11\xe0 an old or a locked file", b"PK\5\6" + bytes(18)]
)
def test_a_damaged_document_is_named(tmp_path, name, content):
    with pytest.raises(InputError, match=f"{name} is damaged, has a password"):
        survey_of(source_in(tmp_path, {name: content}))


@pytest.mark.parametrize("packed", [False, True])
def test_a_pdf_loses_its_running_heads_and_keeps_its_cut_words(tmp_path, packed):
    page = "The mill, page {0} of 5\nran {1}. The café had a gar-\n"
    page += "den and a {1} well-\nknown door. A {1} wheel"
    kinds = ["slow", "fast", "late", "long", "wild"]
    content = pdf_file(*(page.format(*numbered) for numbered in enumerate(kinds, 1)))
    files = {"1850.pdf.gz": gzip.compress(content)} if packed else {"1850.pdf": content}
    assert texts(source_in(tmp_path, files))[1:3] == [
        "The café had a garden and a slow well-known door.",
        "A slow wheel ran fast.",
    ]


def test_a_scanned_pdf_is_named_as_such(tmp_path):
    text = "This copy was made by a library, and is free to use."
    files = {"1850.pdf": pdf_file(SCAN, SCAN), "1860.pdf": pdf_file(text, SCAN, SCAN)}
    survey = survey_of(source_in(tmp_path, files | {"1870.pdf": pdf_file(SCAN, text, text)}))
    assert sorted(date.year for date in survey.dates) == [1860, 1870]
    assert "scanned PDFs without a text layer: 1850.pdf. Run OCR" in survey.warnings[0]
    assert (
        "mostly scans without a text layer, so little of them is read: 1860.pdf"
        in survey.warnings[1]
    )


def test_a_folder_may_mix_them_and_has_each_text_once(tmp_path):
    files = {"1850.txt": "A text.", "1850.pdf": pdf_file("A text."), "1851.pdf": pdf_file("A PDF.")}
    source = source_in(tmp_path / "old", files | {"1852.docx": word_file("A document.")})
    assert texts(source) == ["A text.", "A PDF.", "A document."]
    source_files(source, warnings := [])
    assert "left out 1 files that are other versions" in warnings[0]
    new = write_files(tmp_path / "new", {"a.pdf": pdf_file("A."), "metadata.csv": "a," * 999})
    assert comparison(source.path, new, [], None)["data"]["format"] == "text"


def alto(*lines, version="http://www.loc.gov/standards/alto/ns-v4#"):
    def strings(line):
        return "".join(w if w[0] == "<" else f'<String CONTENT="{w}"/><SP/>' for w in line)

    head = f"<TopMargin><TextBlock><TextLine>{strings(['HEAD'])}</TextLine></TextBlock></TopMargin>"
    blocks = "".join(
        f"<TextBlock><TextLine>{strings(line)}</TextLine></TextBlock>" for line in lines
    )
    page = f"<Layout><Page>{head}<PrintSpace>{blocks}</PrintSpace></Page></Layout>"
    return f'<?xml version="1.0"?>\r\n<!-- OCR -->\r\n<alto xmlns="{version}">{page}</alto>'


def cut(content, part, whole):
    return f'<String CONTENT="{content}" SUBS_TYPE="HypPart{part}" SUBS_CONTENT="{whole}"/>'


@pytest.mark.parametrize("version", ["", "http://schema.ccs-gmbh.com/ALTO"])
@pytest.mark.parametrize(("kind", "ending"), [("alto", "xml"), ("text", "txt")])
def test_a_cut_word_in_alto_counts_once(tmp_path, version, kind, ending):
    first = alto(
        ["The", "zorb", '<HYP CONTENT="-"/>'],
        ["lat", "and", "the", cut("gar", 1, "garden"), '<HYP CONTENT="-"/>'],
        [cut("den.", 2, "garden."), "A", cut("wa-", 1, "water")],
        version=version,
    )
    files = {f"1850/1.{ending}": first, f"1850/2.{ending}": alto([cut("ter", 2, ""), "mill."])}
    source = source_in(tmp_path, files | {"1850/mets.xml": "<mets/>"}, format=kind)
    forms = [token.form for sentence in sentences_of(source) for token in sentence.tokens]
    assert " ".join(forms) == "The zorblat and the garden . A water mill ."
    assert survey_of(source).dates.total() == 2


def test_compare_knows_alto_and_text_names_it(tmp_path):
    write_files(tmp_path, {"a/1.xml": alto(["A"]), "b/1.xml": alto(["B"])})
    assert comparison(tmp_path / "a", tmp_path / "b", [], None)["data"]["format"] == "alto"
    with pytest.raises(InputError, match="These formats read files like its own: alto, tei"):
        source_files(Source(format="text", path=tmp_path), [])


NEXIS_UNI = """{title}
The Courier
{date} Monday
Late Edition
Copyright 2020 The Courier
Section: NEWS; Pg. 3
Length:\xa07 words
Byline: A. Writer
Highlight:
June 6, 1944 was the day.
Body
{body}
Graphic
Classification
Subject: RIVERS (90%)
Load-Date: June 5, 2021
End of Document
"""
LEXIS = """                 1 of 2 DOCUMENTS
                 The Courier
                 {date}, Monday
{title}
BYLINE: A. Writer
LENGTH: 7 words
{body}
LOAD-DATE: June 5, 2021
LANGUAGE: ENGLISH
                 Copyright 2020 The Courier
"""
FACTIVA = """News
{title}
By Augusta Writer, with Another One, of our staff
7 words
{date}
The Courier
COUR
English
(c) 2020 The Courier
{body}
Document COUR000020010820dv320001x
"""
CODED = """HD {title}
WC 7 words
PD {date}
SN The Courier
LP
{body}
NS gcat : General News
AN Document COUR000020010820dv320001x
"""
ARTICLES = [
    {"title": "May 8, 1945 recalled", "date": "March 2, 1981", "body": "Language: it is a body."},
    {"title": "A second headline", "date": "3 März 2012", "body": "UPDATE: Body and soul."},
    {"title": "The last one of all", "date": "3 May 2012", "body": "Section: 12 of the act."},
]


@pytest.mark.parametrize("layout", [NEXIS_UNI, LEXIS, FACTIVA, CODED])
@pytest.mark.parametrize(("ending", "end"), [("txt", "\r\n"), ("txt", "\r"), ("docx", "")])
def test_each_article_of_an_export_is_a_document(tmp_path, layout, ending, end):
    cover = "Download Request: All Documents\nTerms: body\n" * (layout == LEXIS)
    lines = (cover + "".join(layout.format(**article) for article in ARTICLES)).splitlines()
    content = word_file(*lines) if ending == "docx" else (2 * end).join(lines)
    source = source_in(tmp_path, {f"saved_2021.{ending}": content}, metadata="publication")
    sentences = sentences_of(source)
    assert [s.text for s in sentences] == [a[key] for a in ARTICLES for key in ("title", "body")]
    assert [s.origin.date.year for s in sentences] == [1981, 1981, *[2012] * 4]
    assert {s.origin.written("publication") for s in sentences} == {"The Courier"}
    assert sentences[-1].origin.citation.endswith("The last one of all")
    assert survey_of(source).dates.total() == len({s.origin.document for s in sentences}) == 3


def test_an_article_is_never_dated_by_its_loading(tmp_path):
    undated = NEXIS_UNI.format(title="A", date="", body="A body.")
    with pytest.raises(InputError, match=r'"news\.txt/1" has no clear date'):
        survey_of(source_in(tmp_path, {"news.txt": undated}))
