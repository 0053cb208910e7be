"""The manual's examples run, and its links lead somewhere."""

import re
import runpy
import shlex
import shutil
import tomllib
from contextlib import chdir

import pytest
import yaml
from projects import Project, documents, small_project, write_files
from typer.main import get_command

import sensedrift
from sensedrift.cli import app
from sensedrift.config.loading import load_config
from sensedrift.config.schema import Config
from sensedrift.layout import PACKAGE, PIPELINE

DOCS = PIPELINE / "docs"
PAGES = [
    PIPELINE / "README.md",
    PIPELINE / "CHANGELOG.md",
    PIPELINE / "config/README.md",
    PIPELINE / "resources/adapters/README.md",
    *sorted(DOCS.glob("*.md")),
]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8"))


def test_the_configuration_page_is_what_the_typed_config_gives():
    generator = runpy.run_path(DOCS / "generate.py")
    page = generator["configuration"]()
    assert page == (DOCS / "configuration.md").read_text("utf-8"), "Run `make docs`."
    assert "|  |\n" not in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_configs_are_valid(page):
    for link in re.findall(r"\]\((?!https?:)(.*?)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        file = page.parent / name if name else page
        assert file.exists(), link
        headings = re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8")) if anchor else [""]
        assert anchor in (re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings), (
            link
        )
    models = {name: {"kind": "transformer"} for name in ("bert", "w2v")}
    for text in (text for text in blocks(page, "yaml") if "kind: plugin" not in text):
        Config.model_validate({"data": {"format": "sotu"}, "models": models} | yaml.safe_load(text))


def test_the_readme_lists_every_page():
    readme = (PIPELINE / "README.md").read_text("utf-8")
    assert not [page.name for page in DOCS.glob("*.md") if f"](docs/{page.name}) |" not in readme]


def test_the_manual_names_every_command_and_only_options_that_they_have():
    commands, listing = get_command(app).commands, (DOCS / "running.md").read_text("utf-8")
    assert set(re.findall(r"(?m)^\| `([a-z]+)\b", listing)) == set(commands)
    shell = "".join(block for page in PAGES for block in blocks(page, "sh"))
    for line in re.findall(r"(?m)^sensedrift ([a-z].*)", shell):
        name, *arguments = shlex.split(line, comments=True)
        commands[name].make_context(name, arguments)  # It parses them, and runs nothing.


def test_an_adapters_card_is_read_as_the_manual_says():
    names = {}
    with chdir(PIPELINE / "resources/adapters"):
        exec(blocks("development.md", "python")[-1], names)
    assert names["card"]["lemmas"]


def test_the_tutorial_has_a_valid_config_and_names_the_pages_own_buttons(tmp_path):
    project = Project(tmp_path, **yaml.safe_load(*blocks("tutorial.md", "yaml")))
    assert len(load_config(project.save()).periods) == 4
    page, shell = (DOCS / "tutorial.md").read_text("utf-8"), "".join(blocks("tutorial.md", "sh"))
    (studied,) = re.findall(r"Type `(\w+)`", page)
    assert re.findall(r"sensedrift (?:show|figures) (.*)", shell) == [studied]
    files = (*PACKAGE.glob("*/templates/*"), *PACKAGE.glob("*/static/*"))
    report = "".join(file.read_text("utf-8") for file in files)
    labels = re.findall(r"\*\*(.*?)\*\*", page)
    assert not [label for label in labels if label not in report]


def test_the_architecture_names_every_stage():
    page = (DOCS / "development.md").read_text("utf-8")
    assert not [file.stem for file in PIPELINE.glob("scripts/*.py") if f"`{file.stem}`" not in page]


def test_a_newcomers_commands_and_the_python_examples_run_with_the_default_model(tmp_path):
    for row in documents(per_period=10):
        half, text = "old" if row["year"] < 1900 else "new", row["text"]
        write_files(tmp_path, {f"{folder}/{row['year']}.txt": text for folder in (half, "texts")})
    project, outputs = Project(tmp_path), {}
    project.save = lambda: None
    for line in "".join(blocks("own-corpus.md", "sh")).splitlines():
        result = project.call(program=shlex.split(line))
        assert result.returncode == 0, result.stderr
        outputs[line.split()[1]] = result.stdout
        if line == "sensedrift init":
            assert "discover" in (tmp_path / "config.yaml").read_text("utf-8")
            (tmp_path / "config.yaml").write_text(blocks("own-corpus.md", "yaml")[0])
    for command in ("compare", "run"):
        assert re.search(
            r"1 of 2 words changed.*\n.*\n  plant .* yes .* rose .*\n.*\[plants?\].*\n  river",
            outputs[command],
        )
    assert re.search(r"early +1800–1899 +10 +1,000\n", outputs["check"])
    assert "Sense 0 (" in outputs["show"]
    assert (tmp_path / "uses.xlsx").exists()
    assert (tmp_path / "wug/data/plant/uses.csv").exists()

    names = {}
    with chdir(tmp_path):
        for code in blocks("results.md", "python"):
            exec(code, names)
    assert (names["top"], names["vectors"].shape) == ("plant", (40, 384))
    assert "at school" in names["word"].senses["sense_name"].tolist()
    senses = names["result"].uses["sense"]
    assert senses[0] == senses[1] == senses[2] != senses[3] == senses[4] == senses[5]
    same = [*names["old"][:2], "Water the plant daily."]
    again = sensedrift.compare(same, same, "plant")
    assert again.score < 1e-4 < 0.3 < names["result"].score


def test_another_package_adds_a_model_and_a_measure(tmp_path):
    package = tomllib.loads(*blocks("development.md", "toml"))["project"]
    points = "".join(
        f"[{group}]\n" + "".join(f"{name} = {value}\n" for name, value in own.items())
        for group, own in package["entry-points"].items()
    )
    files = {
        "my_drift.py": (code := "\n".join(blocks("development.md", "python")[:2])),
        "my_drift-1.0.dist-info/METADATA": "Name: my-drift\nVersion: 1.0\n",
        "my_drift-1.0.dist-info/entry_points.txt": points,
    }
    project = small_project(tmp_path, **yaml.safe_load(blocks("development.md", "yaml")[0]))
    assert "no installed package adds" in project.call().stderr
    project.path = write_files(tmp_path / "site", files)
    score = project.run().table("ranking").set_index("target").loc["plant"]

    run, names = sensedrift.load(tmp_path), {}
    exec(code, names)
    vectors, early = run.vectors("plant"), run.uses("plant")["period"] == "early"
    assert vectors.shape == (40, 64)
    assert score["score"] == pytest.approx(names["spread"](vectors[early], vectors[~early]), 1e-4)
    assert score["ci_high"] > score["score"]
    project.set("change.deviations", 1)  # The measure then decides by itself.
    write_files(project.path, {"my_drift.py": code.replace("ord(letter)", "3 * ord(letter)")})
    assert (
        "Compute     Reading the uses for mine, targets: plugin" in project.run("--dry-run").output
    )


def test_the_recipes_for_a_kind_and_a_clustering_run(tmp_path):
    for name in ("src", "scripts", "workflow", "resources"):
        shutil.copytree(PIPELINE / name, tmp_path / name)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(PIPELINE / name, tmp_path)
    package = tmp_path / "src/sensedrift"
    write_files(
        package, {code.split()[1]: code for code in blocks("development.md", "python")[2:4]}
    )
    lines = re.findall(
        r"Add `(.*?)` to the table in `(.*?)`", (DOCS / "development.md").read_text()
    )
    for line, file in lines:
        (package / file).write_text(
            (package / file).read_text().replace(" = {\n", f" = {{\n{line}", 1)
        )
    project = small_project(
        tmp_path / "p",
        models={"mine": {"kind": "letters", "dimensions": 16}},
        clustering={"method": "halves"},
        change={"measure": "jsd_halves"},
    )
    project.warm, project.prefix = False, ["env", f"PYTHONPATH={tmp_path / 'src'}"]
    assert set(project.run().table("senses")["clustering"]) == {"halves"}
    assert project.table("ranking")["score"].notna().all()
    assert len(project.run("--dry-run").output.splitlines()) == 1
    assert "a split at the mean" in (project.folder / "results/report/index.html").read_text()


@pytest.mark.parametrize("script", sorted(PIPELINE.glob("benchmarks/*.py")), ids=lambda f: f.name)
def test_a_benchmark_finds_what_it_imports(script, monkeypatch):
    monkeypatch.syspath_prepend(script.parent)
    assert any(map(callable, runpy.run_path(str(script)).values()))
