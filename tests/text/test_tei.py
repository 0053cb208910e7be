"""TEI XML."""

import json

import pytest
from projects import SVD, Project, sentences_of, survey_of, write_files

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.study.planning import plan as planning
from sensedrift.text.formats.entries import source_files
from sensedrift.text.formats.reading import read_corpus, survey
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date, Token

SOURCE = "<bibl type='digitalSource'><date>2004</date></bibl><bibl><date>[1850?]</date></bibl>"


def tei(body, source=SOURCE):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>The
  Mill</title><author>A. <surname>Miller</surname></author></titleStmt>
<publicationStmt><date when="2021-04-09"/></publicationStmt><sourceDesc>{source}</sourceDesc>
</fileDesc></teiHeader><text><front><p>Preface.</p></front><body>{body}</body></text></TEI>"""


def read(path, code="en"):
    source = Source(format="tei", path=path)
    parts = read_corpus(source, source_files(source, []), Language(code))
    return [part.sentence(n) for part in parts for n in range(len(part.rows))]


BODY = """<div><head>One</head><p>The caf&#233; <note>A note.</note>was <hi>o</hi>pen
<!-- no -->
<pb n="2"/><fw>THE MILL</fw>
at <choice> <sic>nihgt</sic> <corr>night</corr> </choice>. A rail-<lb/>way, a mill
<lb break="no"/>stone and a har<g ref="char:EOLhyphen"/>bor<gap><desc>page</desc></gap>.</p>
<lg><l>One line</l><l>and the next.</l></lg></div>"""


@pytest.mark.parametrize("encoding", ["UTF-8", "utf-16", "ISO-8859-1"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_running_text_is_read_however_it_was_saved(tmp_path, encoding, end):
    text = f'<?xml version="1.0" encoding="{encoding}"?>\n' + tei(BODY).replace("&#233;", "é")
    sentences = read(write_files(tmp_path, {"A.XML": text.replace("\n", end).encode(encoding)}))
    assert [sentence.text for sentence in sentences] == [
        "One",
        "The café was open at night.",
        "A railway, a millstone and a harbor.",
        "One line and the next.",
    ]
    assert sentences[0].origin.date == Date(1850, 1850)
    assert json.loads(sentences[0].origin.metadata) == {"author": "A. Miller", "title": "The Mill"}


def test_words_bring_their_lemmas_and_tags(tmp_path):
    body = """<u><seg><s><w lemma="life" msd="UPosTag=NOUN|Number=Plur">Lives</w>
    <w lemma="end" pos="VVB" join="right">end</w><pc>!</pc><linkGrp><link/></linkGrp></s>
    <s><w>Plants</w></s></seg></u>"""
    first, second = read(write_files(tmp_path, {"a.xml": tei(body)}))
    assert first.tokens[:2] == [Token("Lives", "life", "noun"), Token("end", "end", "verb")]
    assert (first.text, second.tokens[0].lemma) == ("Lives end!", "plant")


def test_a_corpus_has_a_document_for_each_text_and_other_xml_is_counted(tmp_path):
    dates = ("<date from='1810' to='1812-03'/>", "<date when='-0063'/>")
    corpus = "".join(tei("<p>A mill.</p>", date) for date in dates)
    write_files(tmp_path, {"a.xml": f"<teiCorpus>{corpus}</teiCorpus>", "b.xml": "<taxonomy/>"})
    source = Source(format="tei", path=tmp_path)
    found = survey(source, source_files(source, []), Language("en"))
    assert found.dates == {Date(1810, 1812): 1, Date(-63, -63): 1}
    assert found.warnings == ["left out 1 XML files that hold no TEI text."]


def test_no_entity_is_read_from_another_file(tmp_path):
    declared = '<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY m "mill"><!ENTITY s SYSTEM "s.txt">]>'
    write_files(tmp_path, {"a.xml": declared + tei("<p>A &m; caf&eacute;.</p>"), "s.txt": "secret"})
    assert read(tmp_path / "a.xml")[0].text == "A mill café."
    write_files(tmp_path, {"a.xml": declared + tei("<p>&s;</p>")})
    with pytest.raises(InputError, match="&s; is defined outside it"):
        read(tmp_path / "a.xml")


def test_real_files_of_eltec_and_eebo(real_data):
    sentences = read(real_data / "format_samples" / "tei")
    assert {s.origin.date.year for s in sentences} == {1625, 1887}
    text = " ".join(sentence.text for sentence in sentences)
    assert "Zenodo" not in text
    assert "〈" not in text
    assert "A Daily warfare is a Christians life, Where Souldiers all" in text
    assert len(text.split()) == pytest.approx(45_000, rel=0.02)


@pytest.mark.parametrize(
    ("source", "rest", "years"),
    [
        ("<bibl><author>M, <date>1790-1860</date></author><date>1850</date></bibl>", "", 1850),
        (
            "<listPerson><person><birth><date when='1790'/></birth></person></listPerson>" + SOURCE,
            "",
            1850,
        ),
        (
            "<bibl><title>The year <date>1066</date></title><date when-iso='1850-03'/></bibl>",
            "",
            1850,
        ),
        ("<bibl><date>1849 [i.e. 1850]</date><note><date>1789</date></note></bibl>", "", 1850),
        ("<bibl><date from-iso='1850' to-iso='1852'/></bibl>", "", (1850, 1852)),
        (
            "<bibl><date type='publication'>1971</date></bibl>",
            "<creation><date>1850</date></creation>",
            1850,
        ),
        (SOURCE, "<creation><date notBefore='1800' notAfter='1899'/></creation>", 1850),
        (SOURCE, "<settingDesc><setting><date>1600</date></setting></settingDesc>", 1850),
        (
            "<bibl type='digitalSource'><bibl><date type='print' when='1850'/></bibl></bibl>",
            "",
            1850,
        ),
        (
            "<p/>",
            "<listEvent><event type='written' notBefore='1850' notAfter='1851'/>"
            "<event type='print' when='1860'/><event when='1700'/></listEvent>",
            (1850, 1851),
        ),
    ],
)
def test_a_text_is_dated_by_its_writing_and_by_no_person_or_edition(tmp_path, source, rest, years):
    text = tei("<p>A mill.</p>", source).replace("</teiHeader>", f"{rest}</teiHeader>")
    (sentence,) = read(write_files(tmp_path, {"a.xml": text}))
    assert sentence.origin.date == Date(*years if isinstance(years, tuple) else (years, years))


LETTER = "<gap reason='illegible' extent='1 letter'>\n  <desc>•</desc>\n</gap>"


@pytest.mark.parametrize(
    ("body", "forms"),
    [
        (f"m{LETTER}king {LETTER}king king{LETTER}", "m◌king ◌king king◌"),
        ("m<gap/>king a<gap unit='word'/>king m•king", "m◌king a king m•king"),
        ("a <app> <rdg/> <rdg>king</rdg> <rdg>queen</rdg> </app>s", "a kings"),
        ("a <app><rdgGrp><rdg>queen</rdg><lem>king</lem></rdgGrp></app>", "a king"),
        ("k<subst>\n<del>o</del>\n<add>i</add>\n</subst>ng", "king"),
        ("a<space/>king<quote>the</quote><quote>queen</quote>said", "a king the queen said"),
        ("<name>Lear</name>'s<note>A note</note>fool <hi>k</hi><hi>ing</hi>", "Lear's fool king"),
        (
            "spea<note>A</note>king spea<pb/>king a<lb/>way in<vocal/>to",
            "speaking speaking a way in to",
        ),
        (
            "a <choice><orig>king</orig><reg/></choice> <choice><sic>a</sic><corr/></choice>",
            "a king",
        ),
        ("<role>Lear</role><roleDesc>king</roleDesc>", "Lear king"),
        ("<seg xml:id='a'>a</seg> <seg xml:id='a'>king</seg>", "a king"),
        (
            "<w>King</w><c> </c><w>Henry</w> <num>8</num><c>,</c> <w>rode</w> out",
            "King Henry 8 , rode out",
        ),
        (f"<w>m{LETTER}king</w> <app><rdg><w>bread</w></rdg></app>", "m◌king bread"),
    ],
)
def test_no_word_is_lost_glued_or_made_up(tmp_path, body, forms):
    (sentence,) = read(write_files(tmp_path, {"a.xml": tei(f"<p>{body}</p>")}))
    assert " ".join(token.form for token in sentence.tokens) == forms


def test_no_dtd_is_opened(tmp_path):
    write_files(tmp_path, {"tei.dtd": "<!broken"})
    declared = f'<!DOCTYPE TEI SYSTEM "{tmp_path}/tei.dtd">'
    write_files(tmp_path, {"a.xml": declared + tei("<p>A mill.</p>")})
    assert read(tmp_path / "a.xml")[0].text == "A mill."


ORGS = """<listOrg><org xml:id="gov" role="government"><orgName>Cabinet</orgName></org>
<org xml:id="W" role="politicalParty"><orgName full="abb">W</orgName><orgName>Whigs</orgName></org>
<org xml:id="T" role="parliamentaryGroup"><orgName full="yes">Tories</orgName></org></listOrg>"""
PERSONS = """<listPerson><person xml:id="a"><sex value="F"/>
<persName><forename>Ann</forename><surname>Miller</surname></persName><affiliation ref="#gov"/>
<affiliation ref="#W" to="1850-05-31"/><affiliation ref="#T" from="1850-06-01"/></person>
<person xml:id="b"><persName>Bob</persName><affiliation>Radicals</affiliation></person>
</listPerson>"""


def sitting(day):
    speeches = "<u who='#a' ana='#chair'><seg>Order.</seg></u><u who='persons.xml#b'>No.</u>"
    return tei(
        f"<div><head>Mills</head>{speeches}<u who='#c'>Aye.</u></div>", f"<date when='{day}'/>"
    )


SITTINGS = {"1850/may.xml": sitting("1850-05-31"), "1850/june.xml": sitting("1850-06-01")}
LISTS = {"listOrg.xml": ORGS, "listPerson.xml": PERSONS}


@pytest.mark.parametrize(
    "files",
    [
        SITTINGS | LISTS,
        SITTINGS | {"root.xml": f"<teiCorpus><teiHeader>{ORGS}{PERSONS}</teiHeader></teiCorpus>"},
        {
            "all.xml": f"<teiCorpus><teiHeader>{ORGS}{PERSONS}</teiHeader>"
            f"{''.join(SITTINGS.values())}</teiCorpus>"
        },
    ],
)
def test_a_speech_has_its_speakers_party_on_that_day(tmp_path, files):
    columns = ["speaker", "party", "sex", "role"]
    source = Source(format="tei", path=write_files(tmp_path, files), metadata=columns)
    said = {(s.text, *map(s.origin.written, columns)) for s in sentences_of(source)}
    assert said == {
        ("Order.", "Ann Miller", "Whigs", "F", "chair"),
        ("Order.", "Ann Miller", "Tories", "F", "chair"),
        ("No.", "Bob", "Radicals", "", ""),
        ("Aye.", "c", "", "", ""),
        ("Mills", "", "", "", ""),
    }
    assert survey_of(source).warnings == []


def test_every_job_gets_the_lists_of_speakers(tmp_path, monkeypatch):
    monkeypatch.setattr(planning, "_GROUP_BYTES", 1)
    write_files(tmp_path / "t", SITTINGS)
    data, models = {"format": "tei", "path": "t"}, {"svd": SVD}
    project = Project(tmp_path, data=data, groups="party", targets=["order"], models=models)
    with pytest.raises(InputError, match="no listPerson says who its speakers are"):
        project.plan()
    write_files(tmp_path / "t", LISTS)
    plan = project.plan()
    assert list(plan.periods) == ["Radicals", "Tories", "Whigs"]
    groups = [[file.name for file in group] for group in plan.file_groups["data"]]
    assert groups == [["june.xml", *LISTS], ["may.xml", *LISTS]]
