"""Each corpus format gives the same sentence table."""

import zipfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import (
    Project,
    read_source,
    ready_made,
    sentences_of,
    stored,
    survey_of,
    uses_in,
    with_copies,
    write_files,
)

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.text.dates import natural_periods
from sensedrift.text.formats import ukwac
from sensedrift.text.formats.distinct_lines import distinct_lines
from sensedrift.text.path_dates import path_dates
from sensedrift.text.records import Date

SVD = {"svd": {"kind": "ppmi_svd"}}


def forms(source):
    return [" ".join(token.form for token in sentence.tokens) for sentence in sentences_of(source)]


def as_text(sentences):
    return {"1850.txt": "\n".join(" ".join(form for form, _ in words) for words in sentences)}


def as_ukwac(sentences, row="{0}\tNN\t{1}\n"):
    blocks = (
        "<s>\n" + "".join(row.format(*word) for word in words) + "</s>\n" for words in sentences
    )
    return {"1850.xml": '<text id="a&b">\n' + "".join(blocks) + "</text>\n"}


def as_pukwac(sentences):
    return as_ukwac(sentences, "{0}\t{1}\tNN\t1\t0\tROOT\r\n")


def as_coha(sentences):
    blocks = (
        "".join(f"{f}\t{lemma}\tnn1\n" for f, lemma in words) + "<eos>\t<eos>\t<eos>\n"
        for words in sentences
    )
    return {"fic_1850_1.txt": "@@1\n" + "".join(blocks)}


def as_conllu(sentences):
    rows = (
        "".join(
            f"{i}\t{f}\t{lemma}\tNOUN\t_\t_\t0\troot\t_\t_\n"
            for i, (f, lemma) in enumerate(words, 1)
        )
        for words in sentences
    )
    return {"a.conllu": "# year = 1850\n" + "\n".join(rows)}


def as_tabs(sentences):
    names = ["Token w", "Lemma l", "CanonicalToken v", "Pos p"]
    head = "%%$DDC:meta.date_=1850\n" + "".join(
        f"%%$DDC:index[{i}]={n}\n" for i, n in enumerate(names)
    )
    blocks = (
        "%%$DDC:BREAK.s[1]=1\n" + "".join(f"old\t{lemma}\t{f}\tNN\n" for f, lemma in words)
        for words in sentences
    )
    return {"a.tabs": head + "".join(blocks)}


def as_tcf(sentences):
    layers = []
    for s, words in enumerate(sentences):
        ids = [f"w{s:x}x{i:x}" for i in range(len(words))]
        layers.append(f'<sentence tokenIDs="{" ".join(ids)}"/>')
        for i, (form, lemma) in zip(ids, words, strict=True):
            layers.append(
                f'<token ID="{i}">old</token><lemma tokenIDs="{i}">{escape(lemma)}</lemma>'
            )
            layers.append(
                f'<correction tokenIDs="{i}" operation="replace">{escape(form)}</correction>'
            )
    date = '<date type="publication">{}</date>'.format
    header = f"{date(2016)}<sourceDesc>{date(1850)}</sourceDesc>"
    return {"a.xml": f'<D xmlns="urn:x">{header}{"".join(layers)}</D>'}


def as_semeval(sentences):
    lemmas = (
        " ".join(
            f"{lemma}_nn" if lemma == "mouse" else lemma for _, lemma in words if lemma.isalpha()
        )
        for words in sentences
    )
    return {
        "corpus1/token/c.txt": as_text(sentences)["1850.txt"] + "\n",
        "corpus1/lemma/c.txt": "\n".join(lemmas) + "\n",
        "corpus2/lemma/c.txt": "",
    }


WORDS = [
    ("Mice", "mouse"),
    ("mouse", "mouse"),
    ("was", "be"),
    ("naïve", "naïve"),
    ("mousetrap", "mousetrap"),
]
WORDS += [(mark, mark) for mark in ',<&#"']
CORPORA = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=12), min_size=1, max_size=6
)
WRITERS = [
    (as_text, {"format": "text", "lines": "sentences"}),
    (as_ukwac, {"format": "ukwac", "encoding": "utf-8"}),
    (as_pukwac, {"format": "ukwac", "encoding": "utf-8"}),
    (as_coha, {"format": "coha"}),
    (as_conllu, {"format": "conllu"}),
    (as_tabs, {"format": "dta"}),
    (as_tcf, {"format": "dta"}),
    (as_semeval, {"format": "semeval"}),
]


@contextmanager
def scratch(files):
    with TemporaryDirectory() as name:
        yield write_files(Path(name), files)


@pytest.mark.parametrize(
    ("write", "settings"), WRITERS, ids=[write.__name__ for write, _ in WRITERS]
)
@given(sentences=CORPORA)
def test_every_span_slices_out_the_right_word(write, settings, sentences):
    expected = [
        Marked.between([f for f, _ in words[:i]], form, [f for f, _ in words[i + 1 :]])
        for words in sentences
        for i, (form, lemma) in enumerate(words)
        if lemma == "mouse"
    ]
    with scratch(write(sentences)) as folder, with_copies():
        parts = stored(folder / "out", read_source(Source(path=folder, **settings)))
        uses = uses_in(parts, "mouse", {"corpus1": (1850, 1850)})
    assert [use.token for use in uses] == expected
    assert all(use.lemma.word == "mouse" for use in uses)


@given(CORPORA, st.booleans())
def test_every_span_of_a_uses_table_slices_out_the_right_word(sentences, thesis):
    words = [*sentences[0], ("Mice", "mouse"), *sentences[-1]]
    text, lemmas = (
        " ".join(form for form, _ in words),
        [lemma for _, lemma in words if lemma.isalpha()],
    )
    first = next(i for i, (_, lemma) in enumerate(words) if lemma == "mouse")
    table = f"target\tsentence\nmouse\t{text} .\n"
    if thesis:
        table = "sentence\ttarget_index\tsentence_token\n"
        table += f"{' '.join(lemmas)}\t{lemmas.index('mouse')}\t{text} .\n"
    with scratch({"u.tsv": table}) as folder:
        (use,) = ready_made(Source(format="uses", path=folder))["mouse"]
    assert (len(use.token.left.split()), use.token.word) == (first, words[first][0])


UKWAC = (
    b'<text id="one">\n<s>\nCaf\xe9s\tNNS\tcaf\xe9\n<\tSYM\t<\n'
    b"&\x07\tCC\t<unknown>\n<g/>\n12\tCD\t@card@\n"
    b'</text>\n</s>\n<text id="empty">\n</text>\n'
    b'<text id="two">\n<s>\nBush\tNP\tBush\nplants\tVVZ\tplant\n</s>\n'
    b"<s>\nplants\tNNS\tplant\nbare"
)


@pytest.mark.parametrize("block_bytes", [100, 2**20])
def test_ukwac_quirks_in_blocks_of_any_size(tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(ukwac, "BLOCK_BYTES", block_bytes)
    source = Source(
        format="ukwac", path=write_files(tmp_path, {"UKWAC-1.xml": UKWAC}), undated="keep"
    )
    assert [(s.origin.document, s.tokens) for s in sentences_of(source)] == [
        (
            "one",
            [
                ("Cafés", "café", "noun"),
                ("<", "<", ""),
                ("&\x07", "&\x07", ""),
                ("12", "@card@", ""),
            ],
        ),
        ("two", [("Bush", "Bush", "name"), ("plants", "plant", "verb")]),
        ("two", [("plants", "plant", "noun"), ("bare", "bare", "")]),
    ]
    parts = stored(tmp_path / "out", read_source(source))
    assert [use.id for use in uses_in(parts, {"name": "plant", "pos": "noun"})] == ["two#2"]
    assert [use.id for use in uses_in(parts, {"name": "plant", "pos": "verb"})] == ["two#1"]


@given(
    st.lists(
        st.binary(max_size=20) | st.sampled_from([b"a" * n for n in range(18)] + [b"\0", b"\x0b"])
    )
)
def test_distinct_lines_equal_a_dictionary(pieces):
    block = b"".join(piece + b"\n" for piece in pieces * 2)
    lines = block.split(b"\n")[:-1]
    ids, text = distinct_lines(block)
    assert text.split(b"\n")[:-1] == list(dict.fromkeys(lines))
    assert [text.split(b"\n")[number] for number in ids] == lines


def test_an_endless_vertical_sentence_is_cut(tmp_path):
    write_files(tmp_path, {"1850.vrt": "<s>\n" + "a\tDT\ta\n" * 2500 + "</s>\nb\n"})
    assert [len(s.tokens) for s in sentences_of(Source(format="ukwac", path=tmp_path))] == [
        1000,
        1000,
        500,
        1,
    ]


def test_coha_as_distributed(tmp_path):
    rows = [
        "@@7\t\t",
        "Caf\xe9\tcaf\xe9\tjj_nn1",
        "New York\t\x00\tnp1\t\t",
        "q!\tq!\tq!",
        "rose\trise",
        "!\t!\ty",
        '"\t"\ty',
    ]
    rows += [
        "Then\tthen\trt",
        *["@\t@\tii"] * 10,
        "bars\tbar\tnn2@",
        "<p>\t<nul>\tnull",
        "End\t<nul>\tnn1_<sub>",
    ]
    with zipfile.ZipFile(tmp_path / "wlp_1850s_abc.zip", "w") as archive:
        archive.writestr("fic_1851_1999.txt", "\r\n".join(rows).encode("cp1252"))
        archive.writestr("mag_1852_8.txt", "@@8\r\n")
    with zipfile.ZipFile(tmp_path / "cleaned_1990s.zip", "w") as archive:
        archive.writestr(
            "news_1990_9.txt", "@@9\nMr\tmr\tnnb\n.\t.\ty\nNé\tné\tnp1\n<eos>\t<eos>\t<eos>\n"
        )
        archive.writestr("nf_1991_10.txt", "@@10 A whole book @ @ @ @ on a line . <p> More")
    source = Source(format="coha", path=tmp_path, metadata=["genre"])
    assert forms(source) == [
        "Mr . Né",
        "A whole book",
        "on a line .",
        "More",
        'Café New York rose ! "',
        "Then",
        "bars",
        "End",
    ]
    fiction = sentences_of(source.model_copy(update={"where": {"genre": ["fic"]}}))
    assert fiction[0].origin == ("fic_1851_1999", Date(1851, 1851), '{"genre": "fic"}', "")
    assert fiction[0].tokens[:3] == [
        ("Café", "café", "adjective"),
        ("New York", "New York", "name"),
        ("rose", "rise", ""),
    ]
    assert [sentence.tokens[0][1:] for sentence in fiction[2:]] == [
        ("bar", "noun"),
        ("End", "noun"),
    ]


def test_conllu_documents_dates_and_contractions(tmp_path):
    def row(number, form, lemma="_", misc="_"):
        return f"{number}\t{form}\t{lemma}\tX\t_\t_\t_\t_\t_\t{misc}\n"

    first = [
        row("1-2", "don't"),
        row(1, "do"),
        row(2, "n't", "not"),
        row(2.1, "gap"),
        row("3-4", "zum", misc="SpaceAfter=No"),
    ]
    first += [row(3, "zu"), row(4, "dem", "der"), row(5, ".")]
    text = (
        f"# newdoc id = a\n# date = 1 May 1850\n{''.join(first)}\n# newdoc id = b\n{row(1, 'Hi')}"
    )
    found = sentences_of(
        Source(format="conllu", path=write_files(tmp_path, {"1990/t.conllu": text}))
    )
    assert [(s.origin.document, s.origin.date.year, s.text) for s in found] == [
        ("1990/t.conllu/a", 1850, "don't zu dem."),
        ("1990/t.conllu/b", 1990, "Hi"),
    ]
    assert [token.lemma for token in found[0].tokens] == ["do", "not", "zu", "der", "."]


SEMEVAL = {
    "targets.txt": "tip_vb\nEssen\n",
    "truth/graded.txt": "tip_vb\t0.5\nEssen\t0.1\n",
    "corpus1/lemma/a.txt": "he tip_vb the tip\nEssen essen\n",
    "corpus1/token/a.txt": '" He , tipped -- the tip .\nEssen essen\n',
    "corpus2/lemma/b.txt": "we tip_vb\n",
}


def test_semeval_brings_targets_that_match_its_lemmas_alone(tmp_path):
    write_files(tmp_path / "set", SEMEVAL)
    plan = Project(tmp_path, data={"format": "semeval", "path": "set"}, models=SVD).plan()
    assert [(gold.name, gold.graded) for gold in plan.golds] == [
        ("set", {"tip_vb": 0.5, "Essen": 0.1})
    ]
    parts = stored(tmp_path / "out", read_source(plan.config.data))
    tip, essen = (uses_in(parts, target, plan.periods) for target in plan.config.targets)
    assert [(use.period, use.token.word, use.lemma.text) for use in tip] == [
        ("corpus1", "tipped", "he tip the tip"),
        ("corpus2", "tip", "we tip"),
    ]
    assert [use.token.start for use in essen] == [0]


@pytest.mark.parametrize(
    ("name", "files", "message"),
    [
        (
            "semeval",
            SEMEVAL | {"corpus1/token/a.txt": "one line\n"},
            "differ in their number of lines",
        ),
        ("semeval", {"a.txt": ""}, "no SemEval folder"),
        ("dta", {"1850.xml": "<a><b>"}, "not whole XML"),
        ("dta", {"1850.xml": "<a/>"}, "no TCF file"),
        ("ukwac", {"1850.txt": "Plain text."}, "no vertical text"),
        ("conllu", {"1850.conllu": "Plain text."}, "near line 1: not CoNLL-U"),
        ("conllu", {"a.conllu": "# date = spring\n1\ta\n"}, 'cannot read the date "spring"'),
        ("conllu", {"1850.conllu": "1\ta\ta\tX\n1\tb\tb\tX\n"}, "token ids repeat"),
        ("text", {"1850.txt": "A", "1850.txt.gz": ""}, "which is a copy"),
        ("text", {"notes.txt": "A"}, r"notes\.txt has no clear date.*data\.paths"),
        ("text", {"1850.doc": "A"}, "nothing for the format text to read"),
        ("text", {"1850.txt": "A long line of text".encode("utf-16-le")}, r"data\.encoding"),
        ("uses", {"u.csv": "sentence,target_index\na b,2\n"}, "row 2: target_index"),
        ("uses", {"u.csv": "sentence,target,span\na b,b,2:9\n"}, "row 2: .*not a start:end span"),
        ("uses", {"u.csv": "sentence,target,period\na,a,1\na,a,\n"}, "row 3: there is no"),
        ("uses", {"u.csv": "sentence,term\na,a\n"}, r"data\.columns\.target"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, name, files, message):
    source = Source(format=name, path=write_files(tmp_path, files))
    with pytest.raises(InputError, match=message):
        survey_of(source)
        read_source(source)


@pytest.mark.parametrize(
    ("path", "years"),
    [
        ("1840_DEU014.txt.gz", (1840, 1840)),
        ("1810-1860.txt", (1810, 1860)),
        ("1850s/letter 0012.txt", (1850, 1859)),
        ("1850s/1853-04-01.txt", (1853, 1853)),
        ("times_18530401.txt", (1853, 1853)),
        ("1949/Orwell 1949 - novel 1984.txt", (1949, 1949)),
        ("Orwell 1949 - novel 1984.txt", None),
        ("id12345.txt", None),
        ("1950/letter_1849.txt", None),
        ("1850-99/a.txt", (1850, 1899)),
        ("export2024.zip/1850.txt", (1850, 1850)),
    ],
)
def test_dates_in_paths(path, years):
    assert path_dates([path])[path].date == (years and Date(*years))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("wrapped", ["Title One cat .", "Two cats .", "End"]),
        ("paragraphs", ["Title", "One cat .", "Two", "cats .", "End"]),
        ("sentences", ["Title", "One cat . Two", "cats .", "End"]),
    ],
)
def test_what_a_line_of_text_is(tmp_path, lines, expected):
    write_files(tmp_path, {"1850.txt": "\ufeffTitle\r\nOne cat. Two\r\ncats.\r\n \r\nEnd"})
    assert forms(Source(format="text", path=tmp_path, lines=lines)) == expected


def test_a_path_for_each_period_keeps_its_order_and_counts_what_is_left_out(tmp_path):
    write_files(
        tmp_path, {"old/a.txt": "A.", "old/.DS_Store": "", "old/b.rtf": "", "new.txt": "B."}
    )
    data = {"format": "text", "path": {"then": "old", "now": "new.txt"}}
    plan = Project(tmp_path, data=data, targets=["a"], models=SVD).plan()
    assert list(plan.documents.items()) == [("then", 1), ("now", 1)]
    assert plan.public_warnings == ["data: left out 1 files that the format text does not read."]
    assert plan.warnings[0].endswith("b.rtf.")


def test_texts_that_fit_no_period_are_counted(tmp_path):
    write_files(
        tmp_path / "t",
        dict.fromkeys(["1850.txt", "1990.txt", "1890-1910.txt", "notes.txt", "2010.txt"], "A."),
    )
    data, periods = (
        {"format": "text", "path": "t", "undated": "skip"},
        {"a": [1800, 1899], "b": [1950, 2000]},
    )
    assert Project(
        tmp_path, data=data, periods=periods, targets=["a"], models=SVD
    ).plan().warnings == [
        "left out 1 documents that have no usable date.",
        "data: 4 files are copies of others. In a period's sample, a sentence counts once.",
        "left out 1 documents whose years lie only partly in a period.",
        "left out 1 documents dated outside the periods.",
    ]


def test_a_plain_uses_table(tmp_path):
    table = (
        "Target;Sentence;Period;Start;End;Sense\n"
        "bank;A bank by a bank;old;12;16;river\n"
        "bank;Banks lend;new;;;money\n"
        "bank;Banks lend;new;;;\n"
        "gold mine;Two gold-mines;new;;;\n"
        "bank;No such word;new;;;\n"
    )
    source = Source(format="uses", path=write_files(tmp_path, {"u.csv": table}))
    uses = ready_made(source)
    assert [
        (use.period, use.token.start, use.token.word, use.gold_sense) for use in uses["bank"]
    ] == [
        ("old", 12, "bank", "river"),
        ("new", 0, "Banks", "money"),
        ("new", 0, "Banks", None),
    ]
    assert uses["gold mine"][0].token.word == "gold-mines"
    survey = survey_of(source)
    assert list(natural_periods(survey.dates)) == ["old", "new"]
    assert survey.warnings[0].endswith(
        "left out 1 rows that do not hold their target, such as row 6."
    )


@pytest.mark.parametrize(
    ("name", "path", "tokens", "years"),
    [
        ("ukwac", "pukwac_sample.gz", 9239, {None}),
        ("dta", "dta_tcf", 39, {1806}),
        ("dta", "dta_ddctabs", 1203, {1834, 1837}),
    ],
)
def test_real_format_samples(real_data, name, path, tokens, years):
    found = sentences_of(
        Source(format=name, path=real_data / "format_samples" / path, undated="keep")
    )
    assert sum(len(sentence.tokens) for sentence in found) == tokens
    assert {sentence.origin.date.year for sentence in found} == years
    assert {"noun", "verb", "name"} <= {
        token.pos for sentence in found for token in sentence.tokens
    }


def test_the_thesis_own_uses_table(real_data):
    (uses,) = ready_made(Source(format="uses", path=real_data / "pseudoword_monetary.csv")).values()
    assert {use.token.word for use in uses} == {"monetary"}
    assert [use.gold_sense for use in uses].count("1") == 96
    assert not any("_nn" in use.lemma.text for use in uses)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@@1\tThe plants grow here .", "The plants grow here ."),
        ("@@1\n\nThe plants do grow\there .", "The plants do grow here ."),
        ("7\t101\tplants\tplant\tnn2\n7\t102\tgrow\tgrow\tvv0\n", "plants grow"),
    ],
)
def test_coha_tells_plain_text_from_tagged_rows(tmp_path, text, expected):
    assert forms(Source(format="coha", path=write_files(tmp_path, {"fic_1850_1.txt": text}))) == [
        expected
    ]


def test_named_periods_are_put_in_order_and_told_apart():
    def named(*names):
        return list(natural_periods(Counter(Date(period=name) for name in names)))

    assert named("1990s", "1850s", "1920s") == ["1850s", "1920s", "1990s"]
    assert named("old", "new") == ["old", "new"]
    with pytest.raises(InputError, match="differ only in case"):
        named("early", "late", "Early")


def test_a_uses_table_with_repeated_ids_missing_senses_and_an_inclusive_end(tmp_path):
    table = "id,word,lemma,sentence,span,sense\n1,plants,plant,  Two plants,6:12,NA\n"
    table += "1,plant,plant,A plant,2:6,x\n"
    source = Source(format="uses", path=write_files(tmp_path, {"u.csv": table}))
    found = [(use.id, use.token.word, use.gold_sense) for use in ready_made(source)["plant"]]
    assert found == [("1", "plants", None), ("1#2", "plan", "x")]
    assert survey_of(source).warnings[0].startswith("1 of 2 spans")


@pytest.mark.parametrize(
    ("years", "periods"),
    [
        ([1840, 1850, 1859, 1902, 1903, 1905, 1910, 1920], ["1840-1859", "1902-1920"]),
        ([1700, 1901, 1902, 1903, 1904, 1905], ["1700-1902", "1903-1905"]),
    ],
)
def test_periods_part_at_a_long_gap_unless_it_leaves_too_little_on_one_side(years, periods):
    assert list(natural_periods(Counter(Date(year, year) for year in years))) == periods
