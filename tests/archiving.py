"""Writing, reading and repeating archives in the tests."""

import html
import io
import re
import zipfile

import pyarrow.parquet as pq
from projects import Project

MARK = "zqxmark"  # It is planted in all that is private.
SAME = "The scores, the ranking, the shares and the evaluation are the archive's."


def archive(project, name="bare.zip", *options):
    result = project.call(program=["sensedrift", "archive", name, *options])
    assert result.returncode == 0, result.stderr
    project.output = result.stderr
    return project.folder / name


def decoded(path):
    """Each member's name and content as text. Parquet is compressed, so it is read first."""
    texts = {}
    with zipfile.ZipFile(path) as packed:
        for name in packed.namelist():
            if name.endswith(".parquet"):
                table = pq.read_table(io.BytesIO(packed.read(name)))
                text = f"{table.to_pylist()} {table.schema.metadata}"
            else:
                text = packed.read(name).decode(errors="replace")
                text += html.unescape(re.sub(r'<[^>]*>|" data-\w+="', " ", text))
            texts[name] = f"{name} {text}"
    return texts


def marked(path):
    """By member, the surroundings of its first marker."""
    near = re.compile(f"(?is).{{0,40}}{MARK}.{{0,40}}")
    texts = {name: text for name, text in decoded(path).items() if MARK in text.lower()}
    return {name: near.search(text)[0] for name, text in texts.items()}


def in_folder(folder):
    """A project without a config."""
    (project := Project(folder)).save = lambda: None
    return project


def repeat(project, *arguments):
    """What it said. It must not end in a traceback."""
    result = project.call(program=["sensedrift", "repeat", "-c", "1", *map(str, arguments)])
    assert "Traceback" not in result.stderr, result.stderr
    assert bool(result.returncode) == ("Error: " in result.stderr), result.stderr
    return result.stderr
