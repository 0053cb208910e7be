"""A study whose four senses of *plant* have names, and annotators who know their topics."""

import openpyxl
import pandas as pd
from editing import plant_project
from projects import TOPICS

import sensedrift


def topic_of(left):
    return next(topic for topic, words in TOPICS.items() if left.split()[1] in words)


def named_project(folder):
    """*School* has no name."""
    project = plant_project(folder).run()
    study = sensedrift.open(folder)
    uses = study.word("plant").uses
    firsts = uses.groupby(uses["text"].map(topic_of))["use_id"].first()
    study.label("plant", {use: topic for topic, use in firsts.drop("school").items()}, act="rename")
    return project


def batch(project, annotator, *options, name=None):
    path = project.folder / (name or f"{annotator}.xlsx")
    command = "sensedrift", "batch", "plant", "--annotator", annotator, "-o", path
    result = project.call(*options, program=command)
    assert result.returncode == 0, result.stderr
    return path


def rows_of(path):
    return pd.read_excel(path, dtype=str, keep_default_na=False, engine="calamine")


def filled(path, answer=None, column="sense"):
    """Type into the workbook. `answer` has a row's number and its topic."""
    book, rows = openpyxl.load_workbook(path), rows_of(path)
    for number, left in enumerate(rows["left"]):
        topic = topic_of(left).replace("school", "other")
        book.active.cell(
            number + 2, 1 + list(rows).index(column), answer(number, topic) if answer else topic
        )
    book.save(path)
    return path
