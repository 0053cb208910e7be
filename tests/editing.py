"""A corpus with four senses of one word, and the editor on its page."""

import random

import pandas as pd
from projects import SVD, TOPICS, Project, write_files

LINES = """() => [...lines.children].map((line) => [
  line.querySelector('.sentence').textContent, line.querySelector('bdi').textContent,
  line.lastChild.textContent])"""


def write_corpus(folder, heading=""):
    """*Plant* has four topics, and 48 different sentences."""
    rng, texts = random.Random(1), {}
    for year in *range(1850, 1856), *range(1990, 1996):
        sentences = [
            "The {} {} plant, {} {} and {}.".format(*rng.sample(words, 5))
            for words in TOPICS.values()
        ]
        others = [" ".join(rng.sample(words, 8)).capitalize() + "." for words in TOPICS.values()]
        texts[f"texts/{year}.txt"] = heading + "\n\n".join(sentences + others)
    write_files(folder, texts)


def plant_project(folder, **keys):
    write_corpus(folder)
    return Project(
        folder,
        data={"format": "text", "path": "texts"},
        periods={"early": [1800, 1899], "late": [1950, 2020]},
        targets=["plant"],
        uses_per_period=18,
        random_words=0,
        models={"svd": SVD},
        **keys,
    )


class Editor:
    def __init__(self, page):
        self.page = page
        page.evaluate("editor.open = true")

    @property
    def lines(self):
        """By sentence: its sense, and whether that is decided, or open until the next run."""
        rows = pd.DataFrame(self.page.evaluate(LINES), columns=["text", "sense", "about"])
        about = rows.pop("about").str
        flags = {"decided": about.contains("you decided"), "open": about.contains("unless")}
        return rows.assign(**flags).set_index("text")

    @property
    def senses(self):
        options = self.page.locator("#rename option").all_text_contents()
        return [option.rpartition(" (")[0] for option in options]

    @property
    def said(self):
        return self.page.text_content("#said")

    def rename(self, sense, name):
        self.page.select_option("#rename select", index=sense)
        self.page.fill("#rename input", name)
        self.page.click("#rename button")

    def merge(self, source, goal):
        self.page.select_option("#merge [name=sense]", index=source + 1)
        self.page.select_option("#merge [name=into]", index=goal + 1)
        self.page.click("#merge button")

    def tick(self, texts):
        for text in texts:
            sentence = self.page.locator(".sentence", has_text=text)
            self.page.locator("#lines li", has=sentence).locator("input").check()

    def move(self, texts, goal):
        """To a sense's place in the list, or to a new name."""
        self.tick(texts)
        if isinstance(goal, str):
            self.page.select_option("#move select", "new")
            self.page.fill("#move [name=called]", goal)
        else:
            self.page.select_option("#move select", index=goal + 1)
        self.page.click("#move button:text-is('Move')")

    def exclude(self, texts):
        self.tick(texts)
        self.page.click("#exclude")

    def save(self, project):
        with self.page.expect_download() as download:
            self.page.click("#save")
        number = len(list(project.folder.glob("mine/*")))
        download.value.save_as(project.folder / "mine" / f"{number:02}.csv")
        project.config["senses"] = "mine"

    def rerun(self, project):
        project.run()
        self.page.reload()
        self.page.evaluate("editor.open = true")
        assert self.page.text_content("#pending") == ""
