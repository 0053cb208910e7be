"""Lemmas and tags as corpora write them: vertical, in CoNLL-U, or on each word."""

import pytest
from projects import read_source, sentences_of, stored, survey_of, uses_in, write_files

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.text.formats import ukwac
from sensedrift.text.records import Origin, Token

WORDS = [
    ("Zakoni", "zakon", "Ncmpn", "NOUN"),
    ("so", "biti", "Va-r3p-n", "AUX"),
    ("dobri", "dober", "Agpmpn", "ADJ"),
    ("zakona", "zakon", "Ncmsg", "NOUN"),
    ("zakon", "zakon", "Ncmsn", "NOUN"),
]
TOKENS = [
    Token(form, lemma, pos)
    for (form, lemma, *_), pos in zip(
        WORDS, ["noun", "verb", "adjective", "noun", "noun"], strict=True
    )
]


def source_in(folder, kind, files, **keys):
    return Source(format=kind, path=write_files(folder, files), **keys)


@pytest.mark.parametrize("repeats", [1, 30])
@pytest.mark.parametrize(
    "row",
    [
        "{0}\t{2}\t{1}",
        "{0}\t{2}\t{1}-n  ",
        "{0}\t{1}\t{2}",
        "{0}\t{1}-n\t{2}\r",
        "{0}\t{3}\t{1}-x\t{4}",
        "{0}\t{0}\t{1}\t{3}\tCase=Nom\tt1",
        "{0}\t{4}\t{1}-n\t{2}\t{3}",
        "{0}\t7\t|{1}|\tNumber=Sing\t{3}",
    ],
)
def test_the_lemma_and_the_tag_are_found_in_any_column(tmp_path, row, repeats):
    lines = "".join(row.format(*word, word[0].lower()) + "\n" for word in WORDS)
    files = {"1850.vert": '<doc id="a">\n' + f"<s>\n{lines}<g/>\n</s>\n" * repeats}
    assert [s.tokens for s in sentences_of(source_in(tmp_path, "ukwac", files), "sl")] == [
        TOKENS
    ] * repeats


def test_vertical_text_without_lemmas_or_sentences_gets_ours(tmp_path):
    files = {
        "1850.vrt": "<doc>\n<p>\nPlants\tNNS\ngrew\tVBD\n.\tSENT\nMice\tNNS\n</p>\n<p>\nran\tVBD\n"
    }
    sentences = sentences_of(source_in(tmp_path, "ukwac", files))
    assert [[t.lemma for t in s.tokens] for s in sentences] == [
        ["plant", "grow", "."],
        ["mouse"],
        ["run"],
    ]


def test_a_taggers_bare_output_is_vertical_and_no_plain_text(tmp_path):
    files = {"1850.txt": "&quot;\t``\t&quot;\nMice\tNNS\tmouse\n.\tSENT\t.\n" * 3}
    first, *_ = sentences_of(source_in(tmp_path, "ukwac", files))
    assert [token[:2] for token in first.tokens] == [('"', '"'), ("Mice", "mouse"), (".", ".")]
    with pytest.raises(InputError, match="format: ukwac"):
        survey_of(source_in(tmp_path, "text", {}))


SITTINGS = """<corpus date="2020">
<doc id="a" date="1850-03-01" crawl_date="2020" title="Mills &amp; men">
<speech party="Whig">\n<s>\none\tCD\tone\n</s>\n<s>\ntwo\tCD\ttwo\n</s>\n</speech>
<note date="1700"/>
<speech party='Tory'>\n<s>\n<name date="1066">\nthree\tCD\tthree\n</name>\n</s>\n</speech>
</doc>
<doc year=1990>\n<speech party="Whig">\n<s>\nfour\tCD\tfour\n</s>\n</speech>\n</doc>
"""


@pytest.mark.parametrize("block", [30, 2**20])
def test_a_vertical_documents_attributes_are_its_date_and_columns(tmp_path, monkeypatch, block):
    monkeypatch.setattr(ukwac, "BLOCK_BYTES", block)
    source = source_in(tmp_path, "ukwac", {"saved_2020.vrt": SITTINGS}, metadata="party")
    seen = [
        (s.origin.document, s.origin.date.year, s.origin.written("party"))
        for s in sentences_of(source)
    ]
    assert seen == [
        *[("a", 1850, "Whig")] * 2,
        ("a", 1850, "Tory"),
        ("saved_2020.vrt/2", 1990, "Whig"),
    ]
    assert sentences_of(source)[0].origin.citation == "Mills & men"
    assert sorted(date.year for date in survey_of(source).dates.elements()) == [1850, 1990]
    whigs = source.model_copy(update={"where": {"party": ["whig"]}})
    assert [s.tokens[0].form for s in sentences_of(whigs)] == ["one", "two", "four"]


def test_an_unreadable_or_missing_attribute_is_refused_or_skipped(tmp_path):
    for text, message in ("year=90", 'cannot read the date "90"'), ("", "has no clear date"):
        source = source_in(tmp_path, "ukwac", {"c.vrt": SITTINGS.replace("year=1990", text)})
        with pytest.raises(InputError, match=message):
            survey_of(source)
        skipping = source.model_copy(update={"undated": "skip"})
        assert len(sentences_of(skipping)) == 3
        assert survey_of(skipping).warnings == ["left out 1 documents that have no usable date."]


def conllu(*rows):
    cells = (row.split("|") for row in rows)
    return "".join(
        f"{n}\t{form}\t{lemma}\tX\t_\t_\t{head}\t{link}\t_\t_\n"
        for n, (form, lemma, head, link) in enumerate(cells, 1)
    ).replace("¦", "|")


@pytest.mark.parametrize(
    ("code", "rows", "lemma"),
    [
        ("fi", ["rautatieasemalla|rauta#tie#asema|0|root"], "rautatieasema"),
        ("fi", ["linja-autossa|linja#auto|0|root"], "linja-auto"),
        ("et", ["raudteel|raud_tee|0|root"], "raudtee"),
        ("et", ["kasutamise|kasuta=mine|0|root"], "kasutamine"),
        ("en", ["snake_cases|snake_case|0|root"], "snake_case"),
        ("en", ["New York|New_York|0|root"], "New York"),
        ("hu", ["megnézte|meg+néz|0|root"], "megnéz"),
        ("cs", ["státu|stát-1_^(státní_útvar)|0|root"], "stát"),
        ("de", ["Dosen|Dose¦Dosis|0|root"], "Dose"),
        ("fi", ["rautatien|rauta¦tie|0|root"], "rautatie"),
        ("en", ["gave|give|0|root", "up|up|1|compound:prt"], "give"),
        ("de", ["fügte|fügen|0|root", "hinzu|hinzu|1|compound:prt"], "hinzufügen"),
        ("de", ["steht|stehen|0|root", "auf|auf|1|case"], "stehen"),
        ("de", ["beißt|beißen|0|root", "an|an|1|compound:prt"], "anbeißen"),
        ("nl", ["hief|op_heffen|0|root", "op|op|1|compound:prt"], "opheffen"),
        ("nl", ["at|af_eten|0|root", "af|af|1|compound:prt"], "afeten"),
    ],
)
def test_a_lemma_is_spelled_as_in_a_dictionary(tmp_path, code, rows, lemma):
    (sentence,) = sentences_of(source_in(tmp_path, "conllu", {"1850.conllu": conllu(*rows)}), code)
    assert sentence.tokens[0].lemma == lemma


def test_a_verb_with_its_particle_is_no_use_of_the_plain_verb(tmp_path):
    rows = (
        conllu("heben|heben|0|root", "auf|auf|1|compound:prt") + "\n" + conllu("hob|heben|0|root")
    )
    source = source_in(tmp_path / "t", "conllu", {"a.conllu": rows}, undated="keep")
    parts = stored(tmp_path / "stored", read_source(source, "de"))
    for target, form in ("aufheben", "heben"), ("heben", "hob"):
        assert [use.token.word for use in uses_in(parts, target, language="de")] == [form]


@pytest.mark.parametrize(
    "text",
    [
        "The_DT leaves_NNS and/or_CC roots_NNS grew_VBD ._. He_PRP leaves_VBZ ._.",
        "\tThe/at leaves/nns and/or/cc roots/nns grew/vbd ./.\r\n\r\n\tHe/pps leaves/vbz ./.",
        "<s> The_AT leaves_NN2 and/or_CC\nroots_NN2 grew_VVD ._. </s>\nHe_PPHS1 leaves_VVZ ._.",
        "The_the_DT leaves_leaf_NNS and/or_and/or_CC roots_root_NNS grew_grow_VBD ._._. "
        "He_he_PRP leaves_leave_VBZ ._._.",
        "The_DET_the leaves_NOUN_leaf and/or_CCONJ_or roots_NOUN_root grew_VERB_grow ._PUNCT_. "
        "He_PRON_he leaves_VERB_leave ._PUNCT_.",
    ],
)
def test_a_tag_on_a_word_is_no_token(english, text):
    first, second = english.sentences(text, Origin("d"))
    assert " ".join(token.form for token in first.tokens) == "The leaves and/or roots grew ."
    assert first.tokens[1] == Token("leaves", "leaf", "noun")
    assert second.tokens[1] == Token("leaves", "leave", "verb")


@pytest.mark.parametrize(
    "text", ["his/her yes/no", "a_b", "See 1/2 and 3/4 of it.", "_very_ _good_"]
)
def test_other_slashes_and_underscores_are_text(english, text):
    assert [sentence.text for sentence in english.sentences(text, Origin("d"))] == [text]
