"""How soon does the workbench answer, and in how much memory?

The corpora are the State of the Union, and 100 million generated tokens. The baseline of studying
a word is the encoder alone, on the same uses. A study in FOLDER is run only as far as it needs.
Usage: workbench.py FOLDER [small | large]...
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import requests
from common import processor, timed
from playwright.sync_api import sync_playwright
from synthetic_ukwac import generate, lemma

import sensedrift
from sensedrift.naming import safe_name
from sensedrift.store.store import Store
from sensedrift.study.planning.from_record import plan_from
from sensedrift.study.steps.embed import Embedding, loaded

PROGRAM = Path(sys.executable).with_name("sensedrift")
CORRECT = """async (name) => {
  const start = performance.now();
  editor.open = true;
  const boxes = [...lines.querySelectorAll("input")].slice(2 * name.length);
  for (const box of boxes.slice(0, 2)) box.click();
  Object.assign(move.into, { value: "new" }).onchange();
  [move.called.value, move.follow.checked] = [name, false];
  move.requestSubmit();
  await outbox.settled();
  await new Promise(requestAnimationFrame);
  if (!document.querySelector("figure svg").textContent.includes(name)) throw said.textContent;
  return (performance.now() - start) / 1000;
}"""


def small(folder: Path) -> Iterator[str]:
    periods = {"early": [1790, 1899], "late": [1900, 2026]}
    config = {"data": {"format": "sotu"}, "periods": periods}
    return measured(
        folder, config, "power", ["the", "engine", "steam power"], ["credit", "field", "issue"]
    )


def large(folder: Path) -> Iterator[str]:
    if not (corpus := folder / "ukwac").exists():
        for seed, period in enumerate(["1990", "2010"]):
            generate(corpus / period, 50_000_000, seed)
    config = {"data": {"format": "ukwac", "path": "ukwac"}, "language": "en"}
    read = [lemma(0), lemma(50_000), f"{lemma(1)} {lemma(2)}"]
    return measured(folder, config, lemma(2500), read, [lemma(rank) for rank in (100, 1000, 5000)])


def measured(
    folder: Path, config: dict, counted: str, read: list[str], studied: list[str]
) -> Iterator[str]:
    folder.mkdir(parents=True, exist_ok=True)
    config |= {"targets": [counted], "occurrences": {"targets": [counted]}}
    (folder / "config.yaml").write_text(json.dumps(config))
    subprocess.run([PROGRAM, "run"], cwd=folder, check=True, capture_output=True)
    trial = folder.with_name("trial")  # Nothing stays in the cache for the next measurement.
    shutil.rmtree(trial, ignore_errors=True)
    folder = shutil.copytree(folder, trial, copy_function=os.link)
    started, command = time.perf_counter(), [PROGRAM, "open", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert 'id="words"' in requests.get(address).text
            yield f"the first page: {time.perf_counter() - started:.1f} s"
            yield from reading(address, read)
            yield correcting(address, counted)
            yield from studying(address, folder, studied)
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
            yield f"the most memory: {int(peak[1]) / 1e6:.2f} GB"
        finally:
            server.kill()


def reading(address: str, words: list[str]) -> Iterator[str]:
    time.sleep(3)  # A user types.
    for word in words:
        page, seconds = timed(
            lambda word=word: requests.get(f"{address}concordance", {"word": word})
        )
        time.sleep(10)  # A user reads, and the models load.
        yield f"{word}, {re.search(r'[0-9,]+ occurrence', page.text)[0]}s: {seconds:.2f} s"


def correcting(address: str, word: str) -> str:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{address}words/senses?word={word}")
        uses = re.search(r"of ([0-9,]+)", page.text_content("#found"))[1]
        page.check("#filters [name=sampled]")  # The chart shows the sample.
        time.sleep(10)  # A user reads.
        first, *others = (page.evaluate(CORRECT, "q" * length) for length in range(2, 8))
    return f"a correction among {uses}: {median(others):.2f} s, and the first {first:.2f} s"


def studying(address: str, folder: Path, words: list[str]) -> Iterator[str]:
    def post(action: str, **values: str) -> dict:
        origin = {"Origin": address.rsplit("/", 2)[0]}
        return requests.post(address + action, json=values, headers=origin).json()

    def study(word: str) -> None:
        post("study", word=word)
        while post("status")["jobs"]:
            time.sleep(0.25)
        assert 'id="tools"' in requests.get(f"{address}words/senses", {"word": word}).text

    plan = plan_from([folder / "config.yaml"], folder)
    given = Embedding.of(plan, plan.encoder_of(safe_name(plan.config.primary_model)), "0")
    encoder, _ = loaded(Store(folder, threads=2), given.through, None)
    for word in words:
        requests.get(f"{address}concordance", {"word": word})  # The button is on that page.
        seconds = timed(lambda word=word: study(word))[1]
        ids, texts = sensedrift.open(folder).word(word).sample.in_view(given.view)
        alone = timed(lambda texts=texts: encoder.vectors(texts, given.layer_sets))[1]
        yield f"studying {word}, {len(ids)} uses: {seconds:.1f} s; the encoder alone {alone:.1f} s"


def main(folder: str, *names: str) -> None:
    parts = {part.__name__: part for part in (small, large)}
    print(processor())
    for name in names or parts:
        for line in parts[name](Path(folder, name).absolute()):
            print(f"{name}, {line}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
