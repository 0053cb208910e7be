"""Chromium's time for the overview of 5,000 words, and for a word with 10,000 uses."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import processor, timed
from playwright.sync_api import Browser, Page, sync_playwright

from sensedrift.change.ranking import ranking
from sensedrift.change.settings import Rule
from sensedrift.change.stored import SCORE_COLUMNS
from sensedrift.config.schema import Config
from sensedrift.evaluation.table import COLUMNS
from sensedrift.report.concordance import MOST_USES
from sensedrift.report.methods import Facts
from sensedrift.report.overview import Overview
from sensedrift.report.story import Story
from sensedrift.store.frames import typed

WORDS = 5000


def overview() -> str:
    """Of made-up scores, with a warning for every third word."""
    config = Config.model_validate(
        {"data": {"format": "sotu"}, "models": {"m": {"kind": "ppmi_svd"}}}
    )
    shared = {"model": "m", "role": "target", "measure": "apd", "period_a": "a", "period_b": "b"}
    shared |= {"n_a": 100, "n_b": 100, "rule": "significant_and_unusual"}
    rows = [
        shared
        | {"target": f"word{n}", "score": x, "ci_low": 0.9 * x, "ci_high": 1.1 * x, "frequency": n}
        | {"p": 1 - x, "q": 1 - x, "percentile": 100 * x, "changed": int(x > 0.95)}
        | {"warnings": None if n % 3 else "word form: words goes from 10% to 60%"}
        for n, x in enumerate(np.random.default_rng(0).random(WORDS))
    ]
    scores, periods = typed(rows, SCORE_COLUMNS), pd.DataFrame({"period": ["a", "b"]})
    pages = {name: f"words/{name}-0123456789.html" for name in scores["target"]}
    rule = Rule(model="m", measure="apd", verdict="significance", fdr=0.05, percentile=75)
    ranked = ranking(scores, rule).assign(kind=None)
    facts, story = Facts(periods, ranked), Story(ranked, None, dict(config.change), grouped=False)
    return Overview(
        config, facts, story, scores, typed([], COLUMNS), pages, {}, [], [], []
    ).render()


def word_page(folder: Path) -> Path:
    """Of a real run, in which the word has more occurrences than a page holds."""
    config = {"data": {"format": "sotu", "metadata": ["president"]}, "targets": ["have"]}
    config |= {"models": {"m": {"kind": "ppmi_svd"}}, "occurrences": {"model": "m"}}
    (folder / "config.yaml").write_text(json.dumps(config | {"random_words": 0}))
    command = [Path(sys.executable).with_name("sensedrift"), "run"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return next(folder.glob("results/report/words/*.html"))


def show_time(name: str, page: Page, action: Callable[[], object], repeats: int = 1) -> None:
    """Until the page has been drawn."""
    print(f"{name}: {timed(lambda: (action(), page.screenshot()), repeats=repeats)[1]:.2f} s")


def time_overview(browser: Browser, file: Path) -> None:
    print(f"{WORDS:,} words, {file.stat().st_size / 1e6:.1f} MB")
    for name, scripts in ("Laying out every row", False), ("Opening", True):
        page = browser.new_page(java_script_enabled=scripts)
        show_time(name, page, partial(page.goto, file.as_uri()), 3)
    show_time("Sorting", page, lambda: page.click("th >> text=Word"))
    show_time("Searching", page, lambda: page.fill("#search", "word4999"))
    assert page.inner_text("#count") == "1 of 1 words"


def time_concordance(browser: Browser, file: Path) -> None:
    print(f"{MOST_USES:,} uses, {file.stat().st_size / 1e6:.1f} MB")
    page = browser.new_page()
    show_time("Opening", page, lambda: page.goto(file.as_uri()), 3)
    assert page.inner_text("#found").startswith(f"{MOST_USES:,} of")
    show_time("Sorting", page, lambda: page.select_option("[name=order]", "left"))
    show_time("Searching", page, lambda: page.fill("[name=text]", "the"))
    page.click("#clear")
    anew = "new Concordance(byId('concordance'), Corrections)"
    whole = f"Object.assign({anew}, {{limit: Infinity}}).show()"
    show_time("Laying out every row", page, lambda: page.evaluate(whole))


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        (file := Path(folder, "index.html")).write_text(overview(), encoding="utf-8")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(processor())
        time_overview(browser, file)
        time_concordance(browser, word_page(Path(folder)))


if __name__ == "__main__":
    main()
