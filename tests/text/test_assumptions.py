"""Dates, lists and other people's files, as they really come."""

import json
import os
import shutil
import zipfile

import nltk
import numpy as np
import pytest
from backports import zstd
from projects import SVD, Project, write_files

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.models import hardware
from sensedrift.models.type_vectors.store import TypeVectors
from sensedrift.models.type_vectors.vector_files import convert
from sensedrift.study.planning.inputs import Inputs
from sensedrift.text.dates import parse_date
from sensedrift.text.files import nltk_data
from sensedrift.text.files.opening import read_lines
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.formats.entries import source_files
from sensedrift.text.formats.reading import read_corpus, read_ready_made, survey
from sensedrift.text.gold.word_lists import read_targets
from sensedrift.text.language.text import Language
from sensedrift.text.path_dates import path_dates
from sensedrift.text.records import Date

DATES = {
    **dict.fromkeys(
        ["-0044-03-15", "-44", "−44", "44 BC", "44 v. Chr.", "44 av. J.-C."], (-44, -44)
    ),
    **dict.fromkeys(["AD 79", "79 n. Chr.", "79 CE"], (79, 79)),
    **dict.fromkeys(["1267401600", "1267401600.0", "1267401600000"], (2010, 2010)),
    "1400 v. Chr.": (-1400, -1400),
    "400-380 B.C.": (-400, -380),
    "late 1850s": (1850, 1859),
    **dict.fromkeys(["late 1800s", "mid-1800s", "before 1900", "nach 1850", "<1900", "1800-talet"]),
    **dict.fromkeys(["5th century BC", "March 1400 BC", "0000-00-00", "63", "1850010112"]),
}


@pytest.mark.parametrize(("written", "years"), DATES.items())
def test_a_date_is_read_rightly_or_not_at_all(written, years):
    assert parse_date(written) == (years and Date(*years))


@pytest.mark.parametrize(
    ("path", "year"),
    [
        *((name, None) for name in ("pg1342.txt", "1342-0.txt", "No_1850.txt")),
        *((name, 1901) for name in ("1901/1901-57.txt", "1901_pg1342.txt", "piano1901.txt")),
    ],
)
def test_a_files_number_is_no_year(path, year):
    assert path_dates([path])[path].date == (year and Date(year, year))


def surveyed(code="en", **keys):
    source = Source(**keys)
    return survey(source, source_files(source, []), Language(code))


def test_periods_by_folder_keep_the_years_in_names(tmp_path):
    write_files(tmp_path, {"old/1850_a.txt": "A plant.", "new/b.txt": "A tree."})
    found = surveyed(format="text", paths={name: tmp_path / name for name in ("old", "new")})
    assert set(found.dates) == {Date(1850, 1850, "old"), Date(period="new")}


def test_a_reddit_dump_is_read_as_shipped(tmp_path):
    with zstd.open(
        tmp_path / "RC_2010-03.zst", "wb", options={zstd.CompressionParameter.window_log: 31}
    ) as file:
        file.write(json.dumps({"body": "A plant.", "created_utc": "1267401600"}).encode())
    found = surveyed(format="table", path=tmp_path, columns={"text": "body"})
    assert found.dates == {Date(2010, 2010): 1}


@pytest.mark.parametrize(
    ("text", "named"),
    [("„Tür“ Fuß“", "cp1252"), ("свет", "koi8-r"), ("病毒", "gbk"), ("Tür", "utf-16")],
)
def test_utf_8_among_files_of_another_encoding_is_not_garbled(tmp_path, text, named):
    text = "plain\n" * 300_000 + text
    for encoding in (named, "utf-8", "utf-8-sig"):
        write_files(tmp_path, {"a.txt": text.encode(encoding)})
        assert "".join(read_lines(tmp_path / "a.txt", named, "data")) == text


def tokens(**keys):
    source = Source(undated="keep", **keys)
    parts = read_corpus(source, source_files(source, []), Language("en"))
    return [part.sentence(n).tokens for part in parts for n in range(len(part.rows))]


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_vertical_file_may_be_ascii_for_long(tmp_path, encoding):
    text = "<s>\n" + "a\tDT\ta\n" * 50_000 + "café\tNN\tcafé\n</s>\n"
    write_files(tmp_path, {"a.vert": text.encode(encoding)})
    assert tokens(format="ukwac", path=tmp_path)[-1][-1].form == "café"


def test_cohas_junk_is_no_word_and_its_database_is_refused(tmp_path):
    rows = "<h>\t<h>\tnull\nx\tx\tnull\n&amp;\t&amp;\tcc\n<>\t\tnull\nmill\tmill\tnn1\n"
    write_files(tmp_path, {"fic_1850_1.txt": rows})
    assert tokens(format="coha", path=tmp_path) == [
        [("x", "x", ""), ("&", "&", "")],
        [("mill", "mill", "noun")],
    ]
    write_files(tmp_path, {"fic_1850_1.txt": "textID\tID\twordID\n1\t2\t33\r\n1\t3\t4\r\n"})
    with pytest.raises(InputError, match="database edition"):
        tokens(format="coha", path=tmp_path)


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        ("Wort Tür", "Tür"),
        ("Word mill", "mill"),
        ("word mill", "word mill"),
        ("target Wort", "Wort"),
    ],
)
def test_a_lists_heading_is_no_target(tmp_path, lines, names):
    write_files(tmp_path, {"t.txt": lines.replace(" ", "\n")})
    targets = read_targets(Sheet(tmp_path / "t.txt", None, "targets"), [])
    assert [target.name for target in targets] == names.split()


@pytest.mark.parametrize("header", ["3 2\n", ""])
def test_a_vectors_word_may_have_spaces(tmp_path, header):
    write_files(tmp_path, {"v.txt": f"{header}steel mill 1 2 \r\na 3 4\nroute 66 5 6\n"})
    convert(tmp_path / "v.txt", tmp_path, encoding="utf-8", unicode_errors="strict")
    loaded = TypeVectors.load(tmp_path)
    assert loaded.words.to_pylist() == ["steel mill", "a", "route 66"]
    assert loaded.vectors[:, 1] / loaded.vectors[:, 0] == pytest.approx([2, 4 / 3, 6 / 5])


@pytest.mark.parametrize("errors", ["strict", "replace"])
def test_a_space_in_a_binary_files_word_is_named(tmp_path, errors):
    rows = (word + b" " + np.float32([0.3, -0.7]).tobytes() for word in (b"a", b"steel mill", b"c"))
    write_files(tmp_path, {"v.bin": b"3 2\n" + b"\n".join(rows)})
    with pytest.raises(InputError, match=r'word 2, "steel".*space'):
        convert(tmp_path / "v.bin", tmp_path, encoding="utf-8", unicode_errors=errors)


USES = """identifier\tgrouping\tcontext\tindexes_target_token\tcontext_lemmatized\tcontext_pos\t\
indexes_target_token_tokenized\tindexes_target_token_lemmatized
a\t1\tAl mar Ana\t3:6\ta el mar Ana\tAl_ADP mar_NOUN Ana_PROPN\t1\t2
b\t2\tUn mar\t0:0\t\t\t\t
c\t2\tUn sol\t\t\t\t\t
"""
JUDGMENTS = "identifier1\tidentifier2\tannotator\tjudgment\tcomment\na\tb\tx\t4.0\t\n"


@pytest.mark.parametrize(
    "names",
    [
        ("mar_uses.csv", "mar_annotations.csv", "mar_instances.csv"),
        ("s/data/mar/uses.csv", "s/data/mar/judgments.csv", "s/misc/other/data/mar/uses.csv"),
    ],
)
def test_durels_download_and_the_quirks_of_published_sets(tmp_path, names):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for name, content in zip(names, (USES, JUDGMENTS, "other"), strict=True):
            archive.writestr(name, content)
    source, warnings = Source(format="wug", path=tmp_path / "set.zip"), []
    first, second = read_ready_made(source, [source.path], Language("es"), warnings)["mar"]
    assert (first.lemma.text, first.names, second.token.word) == ("a el mar Ana", 1, "mar")
    assert [rating.median for rating in first.ratings + second.ratings] == [4]
    assert "left out 1 uses whose span is empty" in warnings[0]


def test_an_export_survives_what_durel_does_to_it(tmp_path):
    text = f"{'ax by ' * 1000}Cæsar's kaͤlte plant{' cy do' * 1000}"
    write_files(tmp_path, {"u.csv": f"target,sentence,document\nplant,{text},{'d' * 300}"})
    Project(tmp_path, data={"format": "uses", "path": "u.csv"}, models={"svd": SVD}).run()
    export = Project(tmp_path).call("--format", "wug", program=["sensedrift", "export"])
    assert export.returncode == 0, export.stderr
    cells = (tmp_path / "wug/data/plant/uses.csv").read_text("utf-8").splitlines()[1].split("\t")
    start, end = map(int, cells[7].split(":"))
    assert cells[6][start - 15 : end] == "Caesar's kälte plant"
    assert (len(cells[5]), len(cells[6]) <= 5000) == (200, True)


def test_a_gpu_that_torch_counts_but_cannot_use_is_passed_over(monkeypatch):
    ones = hardware.torch.ones

    def only_here(*shape, device):
        if device != "cpu":
            raise RuntimeError("no kernel image is available")
        return ones(*shape)

    monkeypatch.setattr("torch.cuda.device_count", lambda: 1)
    monkeypatch.setattr("torch.ones", only_here)
    assert hardware.choose_device("auto").type == "cpu"


def test_a_clusters_login_node_does_not_choose_the_precision(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("subprocess.run", lambda *_, **__: type("Said", (), {"stdout": "bfloat16"}))
    for sbatch, expected in ("/bin/sbatch", "float32"), (None, "bfloat16"):
        monkeypatch.setattr("shutil.which", lambda _, found=sbatch: found)
        assert Inputs(tmp_path).precision("auto", []) == expected


def test_a_wordnet_that_nltk_refuses_is_read_from_a_copy(tiny_nltk, tmp_path, monkeypatch):
    shared = shutil.copytree(tiny_nltk, tmp_path / "shared")
    for number, file in enumerate((shared / "corpora/wordnet").iterdir()):
        os.link(file, tmp_path / str(number))
        file.chmod(0o664)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr("nltk.data.path", [str(shared)])
    files = nltk_data.corpus_files("wordnet")
    assert all(file.is_relative_to(tmp_path / "cache") for file in files)
    assert nltk_data.open_corpus("wordnet", files[0]).synsets("plant")
    assert str(shared) in nltk.data.path  # where the other corpora are
    (shared / "corpora/wordnet/README").chmod(0o666)
    monkeypatch.setattr("nltk.data.path", [str(shared)])
    with pytest.raises(InputError, match="another account can write"):
        nltk_data.corpus_files("wordnet")
