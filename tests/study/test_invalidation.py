"""Each config key, and each stage's code, invalidates the stages that use it and no others.

Each job's command names a file of settings after its content, so the new names in a dry run
tell whose settings an edit changed. Snakemake reruns those jobs and the ones that follow them.
"""

import json
import re
import shutil
import zipfile

import pytest
from projects import (
    BERT,
    SMALL,
    SVD,
    TINY_BERT,
    W2V,
    Project,
    documents,
    write_csv,
    write_files,
    write_wug,
)

from sensedrift.config.section import Section
from sensedrift.layout import PACKAGE, PIPELINE
from sensedrift.store import code
from sensedrift.study.planning.sense_models import SHIPPED as ADAPTERS

SAMPLING = "uses random_words pseudoword_uses"
STANDARDIZED = {"models": {"svd": SVD | {"standardize": True}}}
READING = "ingest uses pseudoword_uses"
MODELS = "vectors cluster cluster_runs score decide evaluate"
SHARDED = "embed context_sums vectors cluster cluster_runs describe assess present"
TEXT = {"data": {"format": "text", "path": "letters"}}
CATALOGUED = {"data": TEXT["data"] | {"catalogue": "books.csv"}}
BY_PERIOD = {"data": {"format": "text", "paths": {"early": "letters/a", "late": "letters/b"}}}
SET = {"data": {"dataset": "dwug_en", "path": "graphs.zip"}, "periods": {}, "pseudowords": None}
USES = {
    "data": {"format": "uses", "path": "texts.csv", "columns": {"target": "word", "text": "text"}}
}
TAGGED = {"data": {"format": "conllu", "path": "tagged"}}
LISTED = {"targets": {"path": "targets.txt", "encoding": "cp1251"}}
PAIRS = {"pseudowords": {"path": "pairs.tsv", "encoding": "cp1251"}}
ADAPTED = {"models": {"bert": BERT | {"adapt": {}}}}
INDEXED = {"models": {"ri": {"kind": "random_indexing"}}}
JOINED = {"models": {"a": SVD, "b": W2V, "c": {"kind": "concatenation", "parts": ["a", "b"]}}}
TRAIN = {"definer": {"checkpoint": TINY_BERT}}
TUNED = {"models": {"tuned": {"kind": "sense_tuned", "path": "first", "train": TRAIN}}}
SHIPPED = {"models": {"tuned": {"kind": "sense_tuned"}}}
DISTIL = {"teacher": str(ADAPTERS["all-MiniLM-L6-v2"]), "text": "pairs.txt"}
TAUGHT = {"models": {"tuned": TUNED["models"]["tuned"] | {"train": {"distil": DISTIL}}}}
GLOSSES = {"glossed": "other.csv", "gloss_reader": TRAIN["definer"]}
GLOSSED = {"models": {"tuned": TUNED["models"]["tuned"] | {"train": TRAIN | GLOSSES}}}
BINS = {"periods": {}, "period_bins": {"from": 1850, "to": 2049, "every": 100}}
RENAMED = f"{SAMPLING} condition decide lexicon score describe assess evaluate present tables"
FOUND = {"discovery": {}}
ALIGNED = {"models": {"svd": SVD, "op": {"kind": "procrustes"}}}
PLUGIN = {"models": {"plugin": {"kind": "plugin", "name": "a"}}}
GENRES = {"data": SMALL["data"] | {"metadata": ["genre"]}}
STUDY = {"compounds": {}}
TRAINING = ("dimensions", 8), ("window", 2), ("epochs", 2), ("workers", 2), ("min_count", 2)

# A key, its new value, the stages whose settings change, and any other config to start from.
EDITS = [
    ("data", TEXT["data"], "ingest evaluate present"),
    (
        "data.format",
        "table",
        "ingest condition uses decide evaluate tables",
        {"data": {"format": "uses", "path": "both.csv"}, "pseudowords": None, "random_words": 0},
    ),
    ("data.path", "other.csv", "ingest evaluate present"),
    ("data.paths", {"early": "letters/a", "late": "letters/c"}, "ingest present", BY_PERIOD),
    (
        "data.dataset",
        "dwug_de",
        "download ingest uses cluster describe assess evaluate present",
        SET,
    ),
    ("data.version", "2.0.1", "download ingest uses evaluate present", SET),
    ("data.url", "https://example.org/graphs.zip", "download ingest uses", SET),
    ("data.encoding", "cp1252", "ingest"),
    ("data.lines", "sentences", "ingest uses random_words", TEXT),
    ("data.date_pattern", "YYYY*", "ingest", TEXT),
    ("data.catalogue", "books.csv", "ingest", TEXT),
    ("data.columns.file", "file", "ingest", CATALOGUED),
    ("data.columns.author", "printer", "ingest", CATALOGUED),
    ("data.columns.title", "printer", "ingest", CATALOGUED),
    ("deal_by", "genre", "uses random_words", GENRES),
    ("data.columns", {"text": "genre"}, "ingest"),
    ("data.columns.text", "genre", "ingest"),
    ("data.columns.date", "printed", "ingest"),
    ("data.columns.document", "printed", "ingest"),
    ("data.columns.target", "same word", "ingest uses", USES | {"pseudowords": None}),
    ("data.metadata", ["genre"], "ingest uses present tables"),
    ("data.where", {"genre": "news"}, "ingest"),
    ("data.undated", "skip", "ingest"),
    ("language", "de", f"{READING} condition random_words cluster describe assess present", TEXT),
    ("lemmatize", False, f"{READING} condition random_words"),
    ("periods", {"early": [1800, 1855], "late": [1950, 2020]}, f"{SAMPLING} condition lexicon"),
    ("periods.late", [1950, 1995], f"{SAMPLING} condition lexicon text_sample", STANDARDIZED),
    ("period_bins.from", 1849, RENAMED.removesuffix(" tables"), BINS),
    ("period_bins.to", 2040, RENAMED.removesuffix(" tables"), BINS),
    ("period_bins.every", 101, RENAMED.removesuffix(" tables"), BINS),
    ("discovery.count", 5, "discover", FOUND),
    ("discovery.words", ["hammer"], "discover", FOUND),
    ("discovery.min_uses", 5, "sample_vocabulary rank_vocabulary", FOUND),
    ("discovery.by", "counts", "sample_vocabulary discover", FOUND),
    ("discovery.most_words", 5, "sample_vocabulary", FOUND),
    ("discovery.size", "base", "read_vocabulary", FOUND),
    ("discovery.path", "first", "read_vocabulary", FOUND),
    ("discovery.keep", "names", "sample_vocabulary", FOUND),
    ("targets", ["plant", "hammer"], "uses"),
    ("targets.0.name", "tree", "uses"),
    ("targets.0.forms", ["plant", "tree"], "uses"),
    ("targets.0.pos", "noun", "uses", TAGGED),
    ("targets.0.case_sensitive", True, "uses"),
    ("targets.0.exact_lemma", True, "uses"),
    ("targets.0.modifier", "pl", "uses families", STUDY),
    ("targets.0.head", "t", "uses families", STUDY),
    ("targets.path", "pairs.txt", "uses", LISTED),
    ("targets.encoding", "cp1252", "uses", LISTED),
    ("planted", [], "uses"),
    ("planted.0.host", "tree", "uses"),
    ("planted.0.donor", "tree", "uses"),
    ("planted.0.share", 0.2, "uses"),
    ("planted.0.since", "late", "uses"),
    ("uses_per_period", 9, "uses random_words"),
    ("balance", "genre", "uses random_words", GENRES),
    ("groups", "genre", f"ingest cluster {RENAMED}", GENRES | {"periods": {}}),
    ("senses", "senses.csv", "label_uses embed vectors follow tables"),
    ("senses", "renamed.csv", "label_uses", {"senses": "senses.csv"}),
    ("judgments", "batch.csv", "audit tables", {"occurrences": {}}),
    ("rivals", {"r": ["plant", "river"]}, "rivals", {"occurrences": {}}),
    ("occurrences", "all", "occurrences embed vectors count tables"),
    ("occurrences.model", "svd", "context_sums vectors", {"occurrences": {"model": "bert"}}),
    ("occurrences.targets", ["plant"], "occurrences", {"occurrences": {"model": "bert"}}),
    ("targets.0.cut", 0.4, "cluster", {"clustering": {"method": "average", "cut": 0.5}}),
    ("random_words", 5, "random_words"),
    (
        "corpus",
        {"format": "table", "path": "other.csv"},
        "ingest lexicon random_words pseudoword_uses",
    ),
    (
        "corpus.periods",
        {"a": [1800, 1852], "b": [1990, 1999]},
        "ingest lexicon random_words pseudoword_uses",
        {"corpus": {"format": "table", "path": "other.csv"}},
    ),
    ("reference", {"format": "table", "path": "other.csv"}, "ingest"),
    ("gold", {}, "evaluate"),
    ("gold.mine.graded", "binary.txt", "evaluate"),
    ("gold.mine.binary", "binary.txt", "evaluate"),
    ("gold.mine.encoding", "cp1252", "evaluate"),
    ("models", {"bert": BERT, "svd": SVD}, "score decide evaluate"),
    (
        "models.bert.kind",
        "word2vec",
        "word2vec",
        {"models": {"bert": {"kind": "ppmi_svd"}}},
    ),
    (
        "models.bert.checkpoint",
        BERT["checkpoint"],
        "embed",
        {
            "models": {
                "bert": {
                    "kind": "transformer",
                    "checkpoint": "sentence-transformers/all-MiniLM-L6-v2",
                    "layers": 1,
                }
            }
        },
    ),
    ("models.bert.revision", "main", ""),
    ("models.local.path", "second", "embed"),
    ("models.bert.view", "lemma", "embed"),
    ("models.bert.layers", [0], "embed vectors"),
    ("models.bert.standardize", True, "text_sample embed vectors"),
    ("models.svd.view", "token", "vocabulary cooccurrence context_sums"),
    ("models.svd.context", 3, "context_sums"),
    ("models.svd.weighting", "none", "context_sums"),
    ("models.svd.standardize", True, "text_sample context_sums vectors"),
    ("models.svd.dimensions", 4, "svd"),
    ("models.svd.min_count", 2, "cooccurrence svd"),
    ("models.svd.vocabulary", 20, "cooccurrence svd"),
    ("models.svd.window", 2, "cooccurrence"),
    ("models.svd.alpha", 0.5, "svd"),
    ("models.svd.gamma", 0.5, "svd"),
    *((f"models.w2v.{key}", value, "word2vec") for key, value in TRAINING),
    ("models.file.path", "other.csv", "vector_file"),
    ("models.file.encoding", "cp1252", "vector_file"),
    ("models.file.unicode_errors", "replace", "vector_file"),
    ("models.bert.adapt", {}, "adapt embed"),
    ("models.bert.adapt.steps", 5, "adapt embed", ADAPTED),
    ("models.bert.adapt.batch", 64, "adapt embed", ADAPTED),
    ("models.bert.adapt.learning_rate", 0.001, "adapt embed", ADAPTED),
    ("models.tuned.view", "toklem", "embed near_words", TUNED),
    ("models.tuned.path", "second", "tune calibrate embed near_words", TUNED),
    (
        "models.tuned.adapter",
        str(ADAPTERS["xlm-roberta-base"]),
        "embed near_words describe",
        SHIPPED,
    ),
    ("models.tuned.definitions", False, "describe", TUNED),
    ("models.tuned.train.epochs", 2, "tune calibrate", TUNED),
    ("models.tuned.size", "small", "embed near_words describe assess", SHIPPED),
    ("models.tuned.train.layers", 1, "tune calibrate", TUNED),
    ("models.tuned.train.masked", 0.5, "tune calibrate", TUNED),
    (
        "models.tuned.train.distil.teacher",
        str(ADAPTERS["bert-base-uncased"]),
        "teach calibrate assess",
        TAUGHT,
    ),
    ("models.tuned.train.distil.text", "reddy.txt", "teach", TAUGHT),
    ("models.tuned.train.distil.respelled", "reddy.txt", "teach", TAUGHT),
    ("models.tuned.train.misspelled", 0.5, "tune calibrate", TUNED),
    ("models.tuned.train.contrast", 2, "tune calibrate", TUNED),
    ("models.tuned.train.cut", 0.3, "calibrate", TUNED),
    ("models.tuned.train.log_odds", [0, 1], "calibrate assess", TUNED),
    ("models.tuned.train.distil.words", 10, "teach", TAUGHT),
    ("models.tuned.train.semcor", 0.5, "sense_labels", TUNED),
    ("models.tuned.train.glossed", "both.csv", "sense_labels", GLOSSED),
    ("models.tuned.train.gloss_reader", {"path": "second"}, "sense_labels", GLOSSED),
    ("models.tuned.train.start", str(ADAPTERS["bert-base-uncased"]), "tune calibrate", TAUGHT),
    ("models.tuned.train.rank", 2, "tune calibrate", TUNED),
    ("models.tuned.train.learning_rate", 0.01, "tune calibrate", TUNED),
    ("models.tuned.train.leave_out", "pairs.txt", "sense_labels", TUNED),
    ("models.tuned.train.uses", {"format": "wug", "path": "graphs"}, "sense_labels", TUNED),
    ("models.tuned.train.definer", {"path": "second"}, "sense_labels calibrate describe", TUNED),
    ("models.ri.associated", 5, "context_words", INDEXED),
    ("models.ri.frequent", 5, "context_words", INDEXED),
    ("models.ri.context", 2, "context_words second_order", INDEXED),
    ("models.op.dimensions", 5, "aligned period_vectors", ALIGNED),
    *(
        (f"models.op.{key}", 3, "aligned", ALIGNED)
        for key in ("window", "epochs", "min_count", "vocabulary")
    ),
    ("models.plugin.name", "b", "plugin_vectors", PLUGIN),
    ("models.plugin.options", {"size": 2}, "plugin_vectors", PLUGIN),
    ("models.c.parts", ["b", "a"], "concatenate", JOINED),
    ("models.c.normalize", "whole", "concatenate", JOINED),
    ("compounds.settings", ["head"], "families", STUDY),
    ("compounds.models", ["svd"], "", STUDY),
    ("compounds.senses", [2, 3], "compound_senses", STUDY),
    ("compounds.max_items", 100, "families compound_senses", STUDY),
    ("compounds.constituent_uses", 2, "families", STUDY),
    ("compounds.member_min_uses", 2, "families", STUDY),
    ("compounds.family_min_members", 1, "families", STUDY),
    ("compounds.compositionality", "reddy.txt", "", STUDY),
    ("compounds.encoding", "cp1252", "", STUDY),
    ("models.svd.seed", 3, "svd cluster cluster_runs"),
    ("tasks", "graded", "score evaluate"),
    ("primary", "svd", "score describe assess decide present tables"),
    ("clustering.method", "kmeans", "assess describe present"),
    ("clustering.cut", 0.3, "cluster"),
    ("clustering.max_senses", 3, "cluster"),
    ("change.measure", "prt", "score assess decide tables"),
    ("change.verdict", "jsd_ward", "decide tables"),
    ("change.fdr", 0.1, "decide tables"),
    ("change.withhold", False, "decide"),
    ("change.percentile", 90, "decide tables"),
    ("change.deviations", 1, "decide tables"),
    ("change.sense_limits", [1, 4], "score assess"),
    ("change.min_uses", 2, "score assess present"),
    ("experiments", ["influences"], ""),
    ("pseudowords.pairs", "thesis", "pseudoword_uses"),
    ("pseudowords.path", "pairs.tsv", "pseudoword_uses", {"pseudowords": {"encoding": "cp1251"}}),
    ("pseudowords.encoding", "cp1252", "pseudoword_uses", PAIRS),
    ("pseudowords.count", 2, "pseudoword_uses"),
    ("pseudowords.min_uses", 5, "pseudoword_uses"),
    ("pseudowords.max_uses", 500, "pseudoword_uses"),
    ("pseudowords.runs", 2, "cluster_runs"),
    ("pseudowords.models", ["svd"], ""),
    ("layers.model", "local", f"embed {MODELS}", {"layers": {"model": "bert", "sets": [0]}}),
    ("layers.sets", [1], f"embed {MODELS}", {"layers": {"model": "bert", "sets": [0]}}),
    ("plots", ["plant"], ""),
    ("plots.0.target", "river", "", {"plots": [{"target": "plant"}]}),
    ("plots.0.model", "svd", "", {"plots": [{"target": "plant"}]}),
    ("published", {"graded_change": {"a": {"svd": 1}}}, ""),
    ("published_by", "someone", ""),
    ("compute.cache", "shared", ""),
    ("compute.device", "auto", "embed"),
    ("compute.precision", "bfloat16", "embed"),
    ("compute.shards", 2, f"{SAMPLING} {SHARDED}"),
    ("compute.count_jobs", 2, "cooccurrence"),
    ("compute.memory_mb", 100, "cooccurrence"),
    ("seed", 1, f"{SAMPLING} svd word2vec cluster cluster_runs describe assess evaluate"),
    (
        "seed",
        1,
        f"{SAMPLING} text_sample svd cluster cluster_runs describe assess evaluate",
        STANDARDIZED,
    ),
]
# Where each part of the config is edited above.
PLACES = {
    "Config": [""],
    "Source Reference Background OwnLabels": ["data", "corpus"],
    "Columns": ["data.columns"],
    "Target": ["targets.0"],
    "TargetFile": ["targets"],
    "Planted": ["planted.0"],
    "GoldFiles": ["gold.mine"],
    "Weights GlossReader Pretrained Transformer Marker": [
        "models.bert",
        "models.local",
        "models.svd",
    ],
    "SenseTuned": ["models.tuned", "models.bert", "models.svd"],
    "Distilling": ["models.tuned.train.distil"],
    "TextFile": ["targets"],
    "Tuning": ["models.tuned.train"],
    "TypeVectorModel PpmiSvd Word2Vec": ["models.svd", "models.w2v", "models.file", "models.bert"],
    "RandomIndexing": ["models.ri", "models.svd", "models.bert"],
    "ModelKind PerUse": ["models.plugin", "models.svd"],
    "Concatenation": ["models.c", "models.bert", "models.svd"],
    "Plugin": ["models.plugin", "models.svd", "models.bert"],
    "WordSpace Procrustes": ["models.op", "models.bert", "models.svd"],
    "PeriodBins": ["period_bins"],
    "Adaptation": ["models.bert.adapt"],
    "Plot": ["plots.0"],
}


def sections(base=Section):
    """Those of a study's config. A benchmark's own keys only make such configs."""
    children = (c for c in base.__subclasses__() if ".benchmark." not in c.__module__)
    return [kind for child in children for kind in (child, *sections(child))]


def test_no_key_is_left_out():
    places = {name: found for names, found in PLACES.items() for name in names.split()}
    edited = [f"{key}." for key, *_ in EDITS]
    for section in sections():
        for field in (own.alias or name for name, own in section.model_fields.items() if own.repr):
            options = places.get(section.__name__, [section.__name__.lower()])
            keys = tuple(f"{place}.{field}.".lstrip(".") for place in options)
            assert any(key.startswith(keys) for key in edited), keys


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tiny_bert):
    folder = tmp_path_factory.mktemp("keys")
    rows = [
        r | {"printed": 3850 - r["year"], "word": "plant", "same word": "plant"}
        for r in documents()
    ]
    write_csv(folder / "other.csv", documents(seed=1))
    write_csv(
        folder / "both.csv",
        [row | {"target": "plant", "sentence": row["text"]} for row in documents()],
    )
    for name in ("first", "second"):
        write_files(shutil.copytree(tiny_bert, folder / name), {"notes.txt": name})
    with zipfile.ZipFile(folder / "graphs.zip", "w") as archive:
        for file in write_wug(folder / "graphs").rglob("*.csv"):
            archive.write(file, file.relative_to(folder))
    token = "1\tplant\tplant\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
    files = {
        "letters/a/1850.txt": "A plant.",
        "letters/b/1990.txt": "B.",
        "letters/c/1990.txt": "C.",
        "books.csv": "file,printer\na/1850,P\nb/1990,Q\nc/1990,R\n",
    }
    files |= {"tagged/1850.conllu": token, "tagged/1990.conllu": token}
    files |= {
        "reddy.txt": "#word\tWord1_mean Word2_mean Cpd_mean\nend-n user-n\t3 4 4\n",
        "targets.txt": b"caf\xe9\n",
        "pairs.txt": "river\n",
        "pairs.tsv": b"word1\tword2\ncaf\xe9\triver\n",
    }
    files |= {f"{n}.csv": f"target,sense,use_id\nplant,{n},a#1\n" for n in ("senses", "renamed")}
    files["batch.csv"] = f"target,item,annotator,sense\nplant,u{'0' * 16},A,other\n"
    files |= {"binary.txt": "plant\t1\nriver\t0\n", "umlaut.txt": b"caf\xe9\t1\nriver\t0\n"}
    files |= {
        "site/p-1.dist-info/METADATA": "Name: p\nVersion: 1\n",
        "site/p-1.dist-info/entry_points.txt": "[sensedrift.models]\na = math:sin\nb = math:cos\n",
    }
    write_files(folder, files)
    write_csv(folder / "texts.csv", rows)
    return folder


@pytest.fixture(scope="module")
def settings_of(folder):
    known = {}

    def settings_of(before, *edit):
        if (key := repr((before, edit))) not in known:
            config = {
                "targets": [{"name": "plant"}, "river"],
                "gold": {"mine": {"graded": "umlaut.txt", "encoding": "cp1251"}},
                "random_words": 2,
                "pseudowords": {},
                "models": {
                    "bert": BERT,
                    "local": {"kind": "transformer", "path": "first"},
                    "svd": SVD,
                    "w2v": W2V,
                    "file": {"kind": "word2vec", "path": "texts.csv"},
                },
            }
            project = Project(folder, **json.loads(json.dumps(SMALL | config | before)))
            project.path = folder / "site"
            if edit:
                project.set(*edit)
            output = project.run("--dry-run", "--printshellcmds").output
            known[key] = set(re.findall(r"work/settings/(\S+)", output))
        return known[key]

    return settings_of


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: edit[0])
def test_a_key_invalidates_its_stages_and_no_others(settings_of, edit):
    key, value, stages, before = (*edit, {})[:4]
    new = {name.split("-")[0] for name in settings_of(before, key, value) - settings_of(before)}
    assert new - {"report", "record", "experiment", "compounds"} == set(stages.split())


@pytest.mark.parametrize(
    ("module", "stages"),
    [
        ("senses/clusterings/gaac.py", "cluster cluster_runs"),
        (
            "models/packed.py",
            "embed near_words read_vocabulary adapt sense_labels teach tune calibrate describe",
        ),
        ("models/type_vectors/ppmi.py", "svd"),
        ("engine/failures.py", ""),
    ],
)
def test_code_invalidates_its_stages_and_a_comment_none(tmp_path, monkeypatch, module, stages):
    monkeypatch.setattr(code, "PACKAGE", copy := shutil.copytree(PACKAGE, tmp_path / "package"))

    def digests(addition):
        (copy / module).write_text((copy / module).read_text("utf-8") + addition, "utf-8")
        code._parse.cache_clear()
        return {
            (script.stem, code.code_digest([script])) for script in PIPELINE.glob("scripts/*.py")
        }

    before = digests("")
    assert digests("# a comment\n") == before
    assert {stage for stage, _ in digests("CHANGED = 1\n") - before} == set(stages.split())
