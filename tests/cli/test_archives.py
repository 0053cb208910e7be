"""An archive has no text and no names, opens, and is repeated with another copy of the corpus."""

import json
import random
import re
import shutil
import subprocess
from contextlib import chdir
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from archiving import MARK, SAME, archive, decoded, in_folder, marked, repeat
from auditing import batch, filled
from projects import (
    SVD,
    TOPICS,
    Project,
    documents,
    judge_wug,
    small_project,
    write_csv,
    write_files,
    write_wug,
)

import sensedrift
from sensedrift.change.confounds import Cause, as_cell, confounds, in_cell
from sensedrift.cli.archives import contents, settings
from sensedrift.cli.archives.copies import Landmark, matched
from sensedrift.cli.archives.filtering import Filter
from sensedrift.cli.archives.inputs import copy_adapter
from sensedrift.cli.archives.numbering import Numbering
from sensedrift.cli.archives.references import fingerprint, ids_of
from sensedrift.config.schema import Config
from sensedrift.config.section import Section
from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.models.adapters import Release, read_card, write_adapter
from sensedrift.store.files import read_header, read_table, sha256, write_table
from sensedrift.study.planning.sense_models import SHIPPED
from sensedrift.text.records import Date, Origin, Use

NOTES = (f"{MARK}; told at /home/{MARK} by her own sister", f"{MARK}-Roe")
PASTED = f"She said that {MARK} had a plant"


def runs_of_five(text):
    words = re.findall(r"[a-z]+", text.lower())
    return {" ".join(words[at : at + 5]) for at in range(len(words) - 4)}


def interviews():
    """For "plant" alone, the mix of `note` shifts, and one document has most early uses."""
    rng, rows = random.Random(0), []
    for number, row in enumerate(documents(per_period=24)):
        has_plant = number % 2 == number // 24
        text = row["text"] if has_plant else row["text"].replace("plant", "hammer")
        if number == 0:
            more = (rng.sample(TOPICS["garden"], 5) for _ in range(30))
            text += "".join(" A {} {} {} plant by {} and {}.".format(*words) for words in more)
        rows.append(
            row
            | {"text": text.replace("tree", f"{MARK} tree"), "id": f"informant_{MARK}_{number}"}
            | {"note": NOTES[number % 2], "speaker": f"{MARK} {'abc'[number % 3]}"}
            | {"site": f"{MARK}town" if number != 5 else "elsewhere"}
        )
    return rows


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Every input has the marker, in its name and in whatever it can hold."""
    words = [word for topic in TOPICS.values() for word in topic]
    vectors = np.random.default_rng(0).normal(size=(len(words), 4)).round(2)
    project = small_project(
        tmp_path_factory.mktemp("handover") / f"{MARK}_study",
        data={
            "format": "table",
            "path": f"../{MARK}_home/{MARK}.csv",
            "metadata": ["note", "speaker"],
            "where": {"site": [f"{MARK.upper()}TOWN", f"{MARK} typo"]},
        },
        models={"svd": SVD, "w2v": {"kind": "word2vec", "path": f"{MARK}.vec"}},
        occurrences={"model": "svd"},
        plots=["plant"],
        experiments=["graded_change", "thresholds"],
        pseudowords={"path": f"{MARK}_pairs.csv", "min_uses": 5, "runs": 1, "models": ["svd"]},
        discovery={"by": "counts", "count": 1, "min_uses": 10},
        targets=f"{MARK}_targets.csv",
        gold={"mine": {"graded": f"{MARK}_gold.txt"}},
    )
    write_files(
        project.folder,
        {
            f"{MARK}_targets.csv": f"target,{MARK}\nplant,{MARK}\nriver,\ntree,\n",
            f"{MARK}_gold.txt": f"By {MARK}\nplant\t1\nriver\t0.1\ntree\t0.2\n{MARK}\t0.5\n",
            f"{MARK}_pairs.csv": f"word1,word2,why\nriver,teacher,{MARK}\n",
            f"{MARK}.vec": "\n".join(
                f"{w} {' '.join(map(str, v))}" for w, v in zip(words, vectors, strict=True)
            ),
            f"../{MARK}_home/{MARK}.csv": "",
        },
    )
    project.corpus = write_csv(project.folder.parent / f"{MARK}_home/{MARK}.csv", interviews())
    project.run().call(program=["sensedrift", "export", "-o", f"{MARK}_senses.csv"])
    table = pd.read_csv(project.folder / f"{MARK}_senses.csv", dtype=str).assign(remark=MARK)
    outside, inside = (table.query(f"sampled == '{n}' and target == 'plant'").index for n in "01")
    table.loc[[*outside[:2], inside[0]], "sense"] = "herb"
    table.loc[[outside[2], inside[1]], "sense"] = "exclude"
    moved = table.query("target == 'river' and model_sense == '1'").index[0]
    table.loc[moved, "sense"] = "0"
    planted = project.table("senses").query("use_id.str.endswith(':planted')").iloc[0]
    further = [
        {"target": "plant", "sense": "herb", "use_id": PASTED},
        {"target": PASTED, "sense": "herb", "use_id": "x"},
        {"target": planted["target"], "sense": "school", "use_id": planted["use_id"]},
    ]
    table = pd.concat([table, pd.DataFrame(further)])
    table.to_csv(project.folder / f"{MARK}_senses.csv", index=False)
    project.set("senses", f"{MARK}_senses.csv")
    answered = filled(batch(project.run(), MARK, "--size", "6"), lambda *_: "herb")
    project.set("judgments", [answered.name])
    write_files(project.run().folder, {"results/report/notes.txt": documents()[0]["text"]})
    archive(project, "full.zip", "--with-text")
    archive(project)
    return project


def test_no_marker_and_no_five_running_words_are_in_an_archive_unless_they_are_asked_for(study):
    corpus = set().union(*(runs_of_five(row["text"]) for row in interviews()))
    assert marked(study.folder / "bare.zip") == {}
    bare, full = (decoded(study.folder / name) for name in ("bare.zip", "full.zip"))
    assert [name for name, text in bare.items() if runs_of_five(text) & corpus] == []
    assert bare.keys() == full.keys()
    leaky = " ".join(marked(study.folder / "full.zip"))
    for name in ("uses/0", "all0", "vectors", "followed", "described", "counted", "words/"):
        assert name in leaky
    for name in ("scores.tsv", "collocates.tsv", "plots.tsv", "run.json", "inputs/", "index.html"):
        assert name in leaky
    assert "notes.txt" not in " ".join(full)
    assert "already there" in study.call(program=["sensedrift", "archive", "bare.zip"]).stderr


def test_an_archive_opens_and_its_scores_follow_from_its_vectors(study, tmp_path):
    shutil.unpack_archive(study.folder / "bare.zip", tmp_path)
    run, original = sensedrift.load(tmp_path), sensedrift.load(study.folder)
    sample = len(run.uses("plant").query("sampled"))
    for table in ("uses", "occurrences"):
        ours, theirs = (getattr(own, table)("plant") for own in (run, original))
        columns = ["period", "year", "sense", "sense_name", "source"]
        assert ours[columns][:sample].equals(theirs[columns][:sample])
        for column in ("use_id", "document", "note", "speaker"):
            assert (ours[column].factorize()[0] == theirs[column].factorize()[0]).all()
    np.testing.assert_array_equal(run.vectors("plant", "w2v"), original.vectors("plant", "w2v"))
    both = run.table("scores").merge(again := run.rescore(), on=list(again)[:6], validate="1:1")
    assert len(both) == len(run.table("scores"))
    assert both["score_x"].tolist() == pytest.approx(both["score_y"].tolist(), abs=1e-5)
    project = in_folder(tmp_path)
    assert "herb" in project.call(program=["sensedrift", "show", "plant"]).stdout
    assert "is an unpacked archive" in project.call().stderr


def assert_same_figures(project, folder):
    """Nothing is missing that the lists have merely overlooked."""
    private = "use_id document warnings typical_use text context_words word data_note speaker gold"
    private += " example citation label"
    for name in project.tables.keys() - {"models.tsv", "metadata.tsv"}:
        ours, theirs = (
            pd.read_csv(own / "results" / name, sep="\t", dtype=str)
            for own in (folder, project.folder)
        )
        assert ours.notna().equals(theirs.notna()), name
        public = ours.columns.difference(private.split())
        assert ours[public].equals(theirs[public]), name


def test_an_archive_has_the_studys_figures_and_warnings(study, tmp_path):
    shutil.unpack_archive(study.folder / "bare.zip", tmp_path)
    assert_same_figures(study, tmp_path)
    warnings = " ".join(in_folder(tmp_path).table("scores")["warnings"].dropna())
    assert re.search(r"mix of note: \(note \d\) has \d+% in early", warnings)
    assert re.search(r"one document: document \d+ has", warnings)
    assert "left out" not in warnings


def test_a_colleague_repeats_it_and_is_told_if_their_copy_differs(study, tmp_path):
    colleague, bare = in_folder(tmp_path / "theirs"), study.folder / "bare.zip"
    assert "does not hold corpus-1, its data.path. Name your copy" in repeat(colleague, bare)
    copies = write_files(tmp_path / "copies", {"other.txt": "unrelated"})
    shutil.copy(study.corpus, copies / "renamed.csv")
    vectors = shutil.copy(study.folder / f"{MARK}.vec", copies / "mine.vec")
    said = repeat(colleague, bare, copies)
    assert (SAME in said, "no exact repeat" in said) == (True, False)
    assert (colleague.table("senses")["source"] == "user").sum() == 5
    tables = [own.tables for own in (colleague, study)]
    assert [name for name in tables[1] if tables[0][name] != tables[1][name]] == ["models.tsv"]

    (tmp_path / "other").mkdir()
    pd.read_csv(study.corpus)[:-1].to_csv(tmp_path / "other/texts.csv", index=False)
    said = repeat(colleague, bare, tmp_path / "other", vectors)
    assert "the checksum of texts.csv differs" in said
    assert "These differ from the archive's: scores.tsv" in said
    assert "Another version" not in said
    assert (colleague.table("senses")["sense_name"] == "herb").any()

    pd.read_csv(study.corpus).drop(5).to_csv(tmp_path / "other/texts.csv", index=False)
    said = repeat(colleague, bare, tmp_path / "other", vectors)
    assert 'the column "site" has 1 values in your copy, and had 2' in said


def test_an_archive_with_text_is_repeated_by_its_names(study, tmp_path):
    copies = study.corpus.parent, study.folder / f"{MARK}.vec"
    said = repeat(colleague := in_folder(tmp_path), study.folder / "full.zip", *copies)
    assert (SAME in said, "no exact repeat" in said) == (True, False)
    assert colleague.tables == study.tables


def test_named_columns_keep_their_values(study):
    kept = archive(study, "kept.zip", "--keep", "Speaker", "--keep", "site")
    everything = " ".join(decoded(kept).values()).lower()
    assert set(re.findall(rf"[\w/-]*{MARK}(?:town| [abc]\b| typo)?", everything)) == {
        *(f"{MARK} {letter}" for letter in "abc"),
        *(f"{MARK}town", f"{MARK} typo"),
    }
    said = study.call(program=["sensedrift", "archive", "x.zip", "--keep", "speker"]).stderr
    assert 'the study has no "speker". Did you mean "speaker"?' in said


def test_a_study_on_a_read_only_disk_is_archived(study, tmp_path):
    mount = 'mount --bind -o ro "$1" "$1" && cd "$1" && shift && ! touch x && exec "$@"'
    reader = in_folder(study.folder)
    reader.warm, reader.prefix = False, ("unshare", "-rm", "sh", "-c", mount, "-", study.folder)
    if not shutil.which("unshare") or subprocess.run([*reader.prefix, "true"]).returncode:
        pytest.skip("this machine allows no private mounts")
    assert decoded(archive(reader, tmp_path / "a.zip")) == decoded(study.folder / "bare.zip")


def test_rated_uses_lose_their_ids_and_the_name_of_their_gold(tmp_path):
    folder = judge_wug(write_wug(tmp_path / f"{MARK}_wug"))
    for file in folder.rglob("*.csv"):
        text = re.sub(r"\b(\w+-\d-\d)\b", rf"{MARK} wrote \1", file.read_text())
        file.write_text(
            re.sub(r"\t(\d)$", rf"\t{MARK}\1", text, flags=re.M)
            if "clusters" in str(file)
            else text
        )
    project = Project(
        tmp_path / "p",
        data={"format": "wug", "path": str(folder)},
        models={"svd": SVD},
        plots=["plant"],
        experiments=["sense_clustering", "binary_change", "influences", "gold_senses"],
    ).run()
    assert MARK in project.table("evaluation")["gold"][0]
    bare = archive(project)
    assert marked(bare) == {}
    shutil.unpack_archive(bare, tmp_path / "open")
    assert_same_figures(project, tmp_path / "open")
    gold = sensedrift.load(tmp_path / "open").gold("plant")
    assert {one["other"] for own in gold["ratings"] for one in own} < set(gold["use_id"])
    copy = folder.rename(tmp_path / "renamed")
    assert SAME in repeat(in_folder(tmp_path / "theirs"), bare, copy)


def test_groups_keep_their_names_and_ready_made_uses_their_labels(tmp_path):
    rng = random.Random(0)
    rows = [
        {"target": "plant", "id": f"{MARK} said plant {party} {n}", "party": party, "by": MARK}
        | {"sentence": "The {} {} plant {} {}.".format(*rng.sample(TOPICS[topic], 4))}
        for party, topic in (("Whig", "garden"), ("Tory", "factory"), (MARK, "water"))
        for n in range(10)
    ]
    data = {"format": "uses", "path": "u.csv", "where": {"party": ["Whig", "Tory"], "by": MARK}}
    project = Project(tmp_path / "p", data=data, groups="party", senses="s.csv", models={"s": SVD})
    write_csv(project.folder / "u.csv", rows)
    labels = [
        {"target": "plant", "sense": sense, "use_id": rows[row]["id"], "example": ""}
        for sense, row in (("herb", 0), ("=works", 12))
    ]
    example = {"target": "plant", "sense": "herb", "use_id": "", "example": PASTED}
    write_csv(project.folder / "s.csv", [*labels, example])
    bare = archive(project.run())
    assert marked(bare) == {}
    assert "the examples in the tables of senses (1). A repeat can then differ." in project.output
    assert "Whig" in decoded(bare)["results/senses.tsv"]
    said = repeat(colleague := in_folder(tmp_path / "theirs"), bare, project.folder / "u.csv")
    assert "the archive lacks the examples" in said
    ours, theirs = (own.table("senses").query("source == 'user'") for own in (colleague, project))
    columns = ["use_id", "sense_name"]
    assert ours[columns].to_numpy().tolist() == theirs[columns].to_numpy().tolist() != []


def test_files_lose_their_names_and_compounds_keep_their_tables(tmp_path):
    project = Project(
        tmp_path / "p",
        data={
            "format": "text",
            "paths": {"early": f"{MARK}_old", "late": f"{MARK}_new"},
            "date_pattern": f"{MARK}_YYYY",
        },
        targets=["gold mine", "coal mine"],
        random_words=0,
        models={"svd": SVD},
        compounds={
            "senses": [2, 3],
            "settings": ["compounds", "head"],
            "compositionality": "r.txt",
        },
    )
    files = {
        f"{MARK}_{'old' if row['year'] < 1900 else 'new'}/{MARK}/{MARK}_{row['year']}.txt": row[
            "text"
        ]
        .replace("plant", "gold mine")
        .replace("river", "coal mine")
        .replace("tree", "mine")
        for row in documents()
    }
    ratings = (
        f"#word Word1_mean Word2_mean Cpd_mean\ngold mine 1 2 3\ncoal mine 4 4 5\n{MARK} x 1 1 1"
    )
    write_files(project.folder, files | {"r.txt": ratings})
    bare = archive(project.run())
    assert marked(bare) == {}
    shutil.unpack_archive(bare, tmp_path / "open")
    assert_same_figures(project, tmp_path / "open")
    swapped = [(project.folder / f"{MARK}_{n}").rename(tmp_path / n) for n in ("new", "old")]
    said = repeat(colleague := in_folder(tmp_path / "theirs"), bare, *swapped)
    assert (SAME in said, "no exact repeat" in said) == (True, False)
    assert colleague.tables == project.tables


@pytest.fixture
def sieve():
    config = Config(data={"format": "sotu", "metadata": ["note"]})
    return Filter(Numbering(config, (), ()), str)


def test_a_column_or_a_field_that_is_not_listed_stays_out(study, sieve, tmp_path):
    work, tried = study.folder / "results/work", set()
    for file in work.rglob("*.parquet"):
        for pattern, listing in (contents.OPENED | contents.REPORTED).items():
            if re.fullmatch(pattern, file.relative_to(work).as_posix()):
                table, header = read_table(file), read_header(file) | {"later": MARK}
                header |= {
                    key: header[key] | {"later": MARK} for key in ("own",) if header.get(key)
                }
                table = table.append_column("later", pa.array([MARK] * len(table), pa.string()))
                write_table(table, tmp_path / "a.parquet", **header)
                sieve.copy(tmp_path / "a.parquet", place := tmp_path / "b.parquet", listing)
                assert MARK not in f"{read_table(place).to_pylist()} {read_header(place)}"
                left_out = header.keys() - read_header(place).keys()
                assert left_out - listing.header.keys() == {"later"}, file
                tried.add(pattern)
    assert tried > {pattern for pattern in contents.OPENED if pattern.endswith("parquet")}
    write_files(tmp_path, {"a.tsv": f"word\tlater\tuses\nplant\t{MARK}\t3\n"})
    table = sieve.table(tmp_path / "a.tsv", contents.TABLES["discovery"])
    assert table.to_dict("records") == [{"word": "plant", "uses": 3}]
    assert sieve.value({"later": MARK, "excluded": 1}, contents.RECORD_FIELDS) == {"excluded": 1}


def test_every_kind_of_warning_about_a_score_stays_without_its_names(sieve):
    def uses(text, note, document):
        origin = Origin(document, Date(), json.dumps({"note": note}))
        return [Use(str(n), origin, Marked.join(*text), Marked.join(*text)) for n in range(15)]

    sample = {
        "early": uses(("the green ", "plants", " of"), f"{MARK}; few uses: 3", f"{MARK}\n; a"),
        "late": uses((f"to {MARK.title()} ", "Plant", " of"), f"{MARK}2", f"{MARK} has 3%"),
    }
    doubts = list(confounds(sample, "en", {}))
    shown = sieve.numbering.confounds(as_cell(doubts))
    assert MARK in as_cell(doubts).lower() and MARK not in shown.lower()
    assert [(c.cause, c.amounts) for c in in_cell(shown)] == [(c.cause, c.amounts) for c in doubts]
    assert {confound.cause for confound in doubts} == set(Cause)


@pytest.mark.parametrize(("language", "shown"), [("en", "plant garden …"), ("zh", "plant … …")])
def test_only_targets_and_a_dictionarys_words_are_shown(language, shown):
    config = Config.model_validate({"data": {"format": "sotu"}, "language": language})
    words = map(Numbering(config, ["plant"], []).word, ["plant", "garden", MARK])
    assert " ".join(words) == shown


def test_each_key_with_free_text_is_listed_or_knowingly_left_out():
    def sections(kind):
        return [own for inner in kind.__subclasses__() for own in (inner, *sections(inner))]

    import_module("sensedrift.config.kinds.registry")
    used = "sensedrift.config."
    unlisted = {
        key
        for section in sections(Section)
        for key in section.model_fields
        if section.__module__.startswith(used) and not settings.is_listed(section, key)
    }
    assert unlisted == {"url", "options"}


def test_a_key_that_is_not_listed_stays_out_unless_it_is_named(monkeypatch):
    monkeypatch.setattr("sensedrift.plugins.names", lambda _: ["mine"])
    config = Config(
        data={"dataset": "dwug_en", "url": f"https://{MARK}.example/a.zip"},
        models={"m": {"kind": "plugin", "name": "mine", "options": {"key": MARK}}},
    )
    for asked, left_out in ([], ["models.m.options"]), (["models.m.options"], []):
        dump, kept = config.model_dump(), settings.kept_keys(config, asked)
        assert list(settings.drop_unlisted(config, dump, kept)) == left_out
        assert str(dump).count(MARK) == len(asked)


def test_models_that_are_named_after_files_need_leave():
    models = {"m": {"kind": "word2vec", "sweep": {"path": [f"{MARK}.vec", "b.vec"]}}}
    config = Config(data={"format": "sotu"}, models=models)
    with pytest.raises(InputError, match="named after your files"):
        settings.kept_keys(config, [])
    assert settings.kept_keys(config, ["sweeps"]) == {"sweeps"}


def test_a_date_pattern_loses_its_words_unless_the_dates_depend_on_them(tmp_path):
    write_files(tmp_path, {"roe_1850_1001.txt": "a", "doe_1002_1860.txt": "b"})
    patterns = ["roe_YYYY_*", "doe_*_YYYY"]
    with pytest.raises(InputError, match="--keep date_pattern"):
        settings.masked_patterns(Source(format="text", path=tmp_path, date_pattern=patterns))
    source = Source(format="text", path=tmp_path / "roe_1850_1001.txt", date_pattern=patterns[0])
    assert settings.masked_patterns(source) == ["???_YYYY_*"]


def test_an_adapter_loses_the_name_of_its_local_base(tmp_path):
    card = read_card(SHIPPED["all-MiniLM-L6-v2"])
    local = card.model_copy(update={"base": Release(checkpoint=MARK, revision="a" * 32)})
    write_adapter({"w": np.ones(2)}, local, tmp_path / "a")
    copy_adapter(tmp_path / "a", tmp_path / "b")
    assert MARK.encode() not in (tmp_path / "b").read_bytes()
    assert read_card(tmp_path / "b").definer == card.definer


def test_a_fingerprint_finds_its_use_among_copies_and_under_another_id():
    def use(name, text):
        return Use(name, Origin("d"), Marked.join(text, "plant", ""), Marked.join("", "plant", ""))

    prints = [fingerprint(use(*own)) for own in (("a", "A "), ("b", "B "), ("c", "C "))]
    corpus = [use("x", "A "), use("a", "A "), use("y", "B "), use("v", "C "), use("w", "C ")]
    assert ids_of(prints, corpus) == {prints[0]: "a", prints[1]: "y"}


@pytest.mark.parametrize(
    ("by_content", "copies"),
    [
        (False, ["."]),
        (False, ["old", "new"]),
        (False, ["new/c.txt", "old/c.txt"]),
        (False, ["old/c.txt=a.txt", "new/c.txt=b.txt"]),
        (True, ["b.txt", "a.txt"]),
        (True, ["new", "old"]),
    ],
)
def test_copies_are_told_apart_by_their_paths_or_their_content(tmp_path, by_content, copies):
    texts = {"old/c.txt": "early", "new/c.txt": "later", "a.txt": "early", "b.txt": "later"}
    with chdir(write_files(tmp_path, texts)):
        recorded = dict.fromkeys(["inputs/old/c.txt", "inputs/new/c.txt"])
        if by_content:
            recorded = {f"corpus-{n}": Landmark(0, 5, sha256(Path(f"{n}.txt"))) for n in "ab"}
        assert [path.read_text() for path in matched(recorded, copies).values()] == [
            "early",
            "later",
        ]


def test_a_trained_model_on_a_local_base_is_archived_without_its_files_names(tmp_path, tiny_bert):
    train = {
        "epochs": 1,
        "leave_out": f"{MARK}.txt",
        "uses": {"format": "uses", "path": f"{MARK}.csv", "where": {"by": MARK}},
        "definer": {"path": MARK},
    }
    model = {"kind": "sense_tuned", "path": MARK, "train": train}
    project = small_project(tmp_path / "p", models={"m": model}, planted=[])
    shutil.copytree(tiny_bert, project.folder / MARK)
    labelled = [
        {"target": "hammer", "sentence": f"The {word} hammer.", "sense": word, "by": MARK}
        for word in ("steel", "deep")
    ]
    write_csv(project.folder / f"{MARK}.csv", labelled)
    write_files(project.folder, {f"{MARK}.txt": f"# {MARK}\nplant\n"})
    bare = archive(project.run())
    assert marked(bare) == {}
    assert any(name.startswith("results/adapters/") for name in decoded(bare))
    shutil.unpack_archive(bare, tmp_path / "open")
    assert_same_figures(project, tmp_path / "open")
    run, original = sensedrift.load(tmp_path / "open"), sensedrift.load(project.folder)
    assert run.rescore().equals(original.rescore())
    said = repeat(in_folder(tmp_path / "theirs"), bare, project.folder)
    assert (SAME in said, "no exact repeat" in said) == (True, False), said
