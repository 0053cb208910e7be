"""A project's workbench, started as a user would start it."""

from contextlib import contextmanager
from dataclasses import dataclass
from subprocess import Popen

import requests
from projects import wait_for


@dataclass
class Served:
    process: Popen
    address: str

    @property
    def origin(self):
        return self.address.rsplit("/", 2)[0]

    def get(self, page="", **query):
        return requests.get(self.address + page, query, timeout=300)

    def post(self, action, **values):
        headers = {"Origin": self.origin}
        return requests.post(self.address + action, json=values, headers=headers, timeout=300)

    def do(self, action, **values):
        """Post what must succeed, and wait for any work that it starts."""
        response = self.post(action, **values)
        assert response.ok, response.text
        wait_for(lambda: not self.post("status").json()["jobs"])
        return response.json()


@contextmanager
def served(project, program="sensedrift"):
    """It ends by a kill, which must lose nothing."""
    was_warm, project.warm = project.warm, False
    process = project.start(program=(program, "open", "--no-browser"))
    project.warm = was_warm
    try:
        address = process.stdout.readline().strip()
        assert address, process.stderr.read()
        yield Served(process, address)
    finally:
        process.kill()
        print(errors := process.communicate()[1])
    assert "Traceback" not in errors
