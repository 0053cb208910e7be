"""TEI XML."""

import json

import pytest
from projects import write_files

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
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
