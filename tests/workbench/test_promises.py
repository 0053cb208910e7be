"""Files stay the truth, nothing is lost, no one else gets in, and a failure stays in its word."""

import random
import re
import shutil
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from threading import Timer
from urllib.parse import urlencode, urlsplit

import pytest
import requests
from browsing import opened
from editing import Editor
from playwright.sync_api import expect
from projects import HOSTILE, wait_for
from serving import served

import sensedrift
from sensedrift.study.lock import lock

expect.set_options(timeout=60_000)


def moving(use, name, act_id):
    """Give an act's row, as a page sends it."""
    quote = {key: use[key] for key in ("left", "word", "right", "document")}
    goal = {"sense": name, "act_name": name, "act_to": act_id}
    return {"sense_act": "move", "act_id": act_id, "use_id": use["id"], **goal, **quote}


def saved_ids(project):
    path = project.folder / "config.senses.tsv"
    return set(re.findall(r"\bact\d+\b", path.read_text())) if path.exists() else set()


def word_page(server):
    return f"{server.address}words/senses?word=plant"


def test_a_later_run_computes_nothing_and_the_plain_files_alone_give_its_tables(project, tmp_path):
    with served(project) as server:
        config = (path := project.folder / "config.yaml").stat().st_mtime_ns, path.read_bytes()
        server.do("study", word="steel")
        server.do("study", word="plant", change="count")
        uses = server.do("doubtful", word="plant")
        server.do("acts", word="plant", rows=[moving(use, "weed", "act1") for use in uses[:3]])
        assert "weed" in server.do("answer", word="plant")
    assert (path.stat().st_mtime_ns, path.read_bytes()) == config
    elsewhere = project.copy(tmp_path / "elsewhere")
    shutil.rmtree(elsewhere.folder / "results")
    assert project.run().computed == {}
    assert elsewhere.run().tables == project.tables
    assert set(project.table("ranking")["target"]) == {"plant", "steel"}
    assert "weed" in set(project.table("sense_names")["sense_name"])


def test_a_kill_at_any_moment_keeps_each_act_that_was_confirmed(project):
    rng, numbers, confirmed = random.Random(0), count(), set()
    for _ in range(3):
        with served(project) as server, suppress(requests.RequestException):
            uses = server.do("doubtful", word="plant")
            assert confirmed <= saved_ids(project)
            while True:
                row = moving(rng.choice(uses), act_id := f"act{next(numbers)}", act_id)
                assert server.post("acts", word="plant", rows=[row]).ok
                confirmed.add(act_id)
                Timer(rng.random() / 2, server.process.kill).start()
                server.post("answer", word="plant")
    assert len(confirmed) >= 3 and confirmed <= saved_ids(project)
    assert act_id != "act0" and "Warning" not in project.run().output


def test_acts_that_come_at_once_or_twice_are_each_saved_once(project):
    with served(project) as server, ThreadPoolExecutor(6) as pool:
        uses = server.do("doubtful", word="plant")[:6]
        acts = [[moving(use, f"s{n}", f"act{n}")] for n, use in enumerate(uses)]
        assert all(pool.map(lambda rows: server.post("acts", word="plant", rows=rows).ok, acts * 2))
    assert len((project.folder / "config.senses.tsv").read_text().splitlines()) == 7
    assert sensedrift.open(project.folder).word("plant").uses["sense_name"].nunique() == 6


def test_two_tabs_keep_and_show_each_others_acts(project):
    with served(project) as server, opened(server.address) as page:
        tabs = [page, page.context.new_page()]
        editors = [tab.goto(word_page(server)) and Editor(tab) for tab in tabs]
        editors[0].rename(0, "one")
        editors[1].rename(1, "two")
        for tab in tabs:
            tab.bring_to_front()
            for name in "one", "two":
                expect(tab.locator("figure svg").first).to_contain_text(name)
                expect(tab.locator("#rename select")).to_contain_text(name)


def test_during_a_run_pages_are_read_and_an_act_waits_as_not_saved(project):
    with served(project) as server, opened(server.address, expected=["400"]) as page:
        with lock(project.folder):
            page.goto(word_page(server))
            Editor(page).rename(0, "mine")
            expect(page.locator("#trouble")).to_contain_text(
                "Not saved: 1 correction. Error: anoth"
            )
            assert "48 occurrences" in server.get("concordance", word="plant").text
        page.get_by_role("button", name="Try again").click()
        expect(page.locator("figure svg").first).to_contain_text("mine")
        assert project.run().computed == {}  # An idle workbench keeps no run out.
        project.config["targets"] += ["steel"]
        page.goto(server.address)
        project.run()
        expect(page.locator("#words tbody tr")).to_have_count(2)


def test_on_a_full_disk_the_page_says_so_and_earlier_acts_stay(finished, tmp_path, small_disk):
    project = finished.copy(tmp_path / "p")
    with served(project) as server, opened(server.address, expected=["500"]) as page:
        page.goto(word_page(server))
        (editor := Editor(page)).rename(0, "first")
        expect(page.locator("figure svg").first).to_contain_text("first")
        before = (table := project.folder / "config.senses.tsv").read_bytes()
        small_disk(shutil.disk_usage(tmp_path).used // 1024)
        editor.rename(1, "second")
        expect(page.locator("#trouble")).to_contain_text(re.compile("Not saved.*(full|space)"))
        assert table.read_bytes() == before and "second" not in editor.senses
        small_disk(100_000)
        page.get_by_role("button", name="Try again").click()
        expect(page.locator("figure svg").first).to_contain_text("second")


def test_a_page_says_that_an_act_is_not_saved_once_the_server_has_stopped(project):
    with served(project) as server, opened(server.address, expected=["REFUSED"]) as page:
        page.goto(word_page(server))
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
        Editor(page).rename(0, "late")
        expect(page.locator("#trouble")).to_contain_text("Not saved: 1 correction. The workbench")


@pytest.fixture(scope="module")
def server(finished, tmp_path_factory):
    with served(finished.copy(tmp_path_factory.mktemp("guard") / "p")) as server:
        yield server


def status_of(server, method, path, **headers):
    """Send the path as it is, which `requests` would tidy."""
    address = urlsplit(server.address)
    connection = HTTPConnection(address.netloc)
    body = b'{"word": "plant"}' if method == "POST" else None
    connection.request(method, path.replace("KEY", address.path.strip("/")), body, headers)
    return connection.getresponse().status


def test_it_listens_on_the_loopback_address_alone(server):
    port = f":{urlsplit(server.address).port:04X}"
    tables = [path for name in ("tcp", "tcp6") if (path := Path("/proc/net", name)).exists()]
    if not tables:
        pytest.skip("only Linux lists its sockets in /proc")
    rows = [line.split() for table in tables for line in table.read_text().splitlines()]
    assert [row[1] for row in rows if row[1].endswith(port) and row[3] == "0A"] == [
        f"0100007F{port}"
    ]


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "/KEY/", {}, 200),
        ("GET", "/KEY/static/workbench.js", {"Host": "localhost:9999"}, 200),
        ("GET", "/", {}, 403),
        ("GET", "/static/workbench.js", {}, 403),
        ("GET", "/KEYx/", {}, 403),
        ("GET", "/KEY/", {"Host": "example.org"}, 403),
        ("GET", "/KEY/", {"Host": "127.0.0.1.example.org:80"}, 403),
        ("GET", "/KEY/remove?word=plant", {}, 405),
        ("POST", "/KEY/remove", {}, 403),
        ("POST", "/KEY/remove", {"Origin": "http://127.0.0.1:1"}, 403),
        ("POST", "/KEY/remove", {"Origin": "null"}, 403),
        ("GET", "/KEY/static/../guard.py", {}, 404),
        ("GET", "/KEY/static/%2e%2e/guard.py", {}, 404),
        ("GET", "/KEY/config.yaml", {}, 404),
        ("GET", "/KEY/document?use=../config.yaml%230", {}, 400),
        ("GET", "/KEY/concordance?word=plant&page=0", {}, 400),
    ],
)
def test_only_the_users_own_pages_get_an_answer(server, method, path, headers, status):
    assert status_of(server, method, path, **headers) == status
    assert "word=plant" in server.get().text


def test_a_change_that_is_too_large_or_is_no_act_is_refused(server):
    too_large = {"Origin": server.origin, "Content-Length": str(2**30)}
    assert status_of(server, "POST", "/KEY/acts", **too_large) == 413
    for rows in [], [{"act_id": "a", "sense_act": "burn"}], [{"act_id": "a", "path": "x"}]:
        assert server.post("acts", word="plant", rows=rows).status_code == 400


def test_a_port_that_is_taken_is_named(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = project.call("--port", port, program=("sensedrift", "open"))
    assert result.returncode == 1 and f"cannot listen on port {port}" in result.stderr


def test_the_corpus_and_what_is_typed_stay_text(hostile, tmp_path):
    with served(hostile.copy(tmp_path / "p")) as server, opened(server.address) as page:
        for name in "words/senses", "concordance":
            page.goto(f"{server.address}{name}?{urlencode({'word': '=1+1'})}")
            expect(page.locator("#lines")).to_contain_text("<img src=x")
        page.locator("#lines a").first.click()
        expect(page.locator(".passage")).to_contain_text("<script>")
        typed = {"word": HOSTILE, "forms": HOSTILE, "text": HOSTILE, "form": HOSTILE}
        page.goto(f"{server.address}concordance?{urlencode(typed)}")
        expect(page.locator("h1")).to_have_text(HOSTILE)
        assert page.locator("main img, main script").count() == 0
        page.goto(word_page(server))
        Editor(page).rename(0, "=1<img src=x>")
        expect(page.locator("figure svg").first).to_contain_text("=1<img")
    assert "\t=1<img" not in (tmp_path / "p/config.senses.tsv").read_text()


def test_a_word_that_fails_says_so_on_its_page_and_the_others_go_on(project):
    with served(project) as server:
        obstacle = project.folder / "results/cache/cluster"
        kept = obstacle.rename(obstacle.with_name("kept"))
        obstacle.write_text("A file lies where the folder should.")
        server.do("study", word="steel")
        assert re.search(r'class="warning">Error', server.get("words/senses", word="steel").text)
        assert "48 occurrences" in server.get("concordance", word="plant").text
        obstacle.unlink()
        kept.rename(obstacle)
        server.do("compute", word="steel")
        wait_for(lambda: 'id="tools"' in server.get("words/senses", word="steel").text)


def test_a_look_up_says_what_its_lemma_passes_over(project):
    (project.folder / "texts/1860.txt").write_text("He left the town.\n\nShe left the river.")
    with served(project) as server:
        server.do("read")
        assert "other words' forms: 2." in server.get("concordance", word="left").text
        assert "2 occurrences" in server.get("concordance", word="left", forms="left").text
        assert "other words' forms" not in server.get("concordance", word="plant").text


def test_a_review_ends_at_a_decision_that_is_not_saved(project):
    with served(project) as server, opened(server.address, expected=["400"]) as page:
        page.goto(word_page(server))
        page.click("#review")
        page.wait_for_selector("#reviewing .sentence")
        with lock(project.folder):
            page.keyboard.press("1")
            expect(page.locator("#trouble")).to_contain_text("Not saved: 1 correction")
        expect(page.locator("#reviewing")).to_have_count(0)


def test_each_answer_has_the_words_page_though_further_acts_come_meanwhile(project):
    with served(project) as server, ThreadPoolExecutor(1) as pool:
        answers = []
        for number, use in enumerate(server.do("doubtful", word="plant")[:12]):
            assert server.post("acts", word="plant", rows=[moving(use, "x", f"act{number}")]).ok
            answers.append(pool.submit(server.post, "answer", word="plant"))
            time.sleep(0.02 * number)
        assert all('id=\\"tools' in answer.result().text for answer in answers)
