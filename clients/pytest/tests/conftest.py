import json
import os
import re
import socket
import subprocess
import urllib.request
import uuid
from pathlib import Path

import pytest

COMMAND = ["node", str(Path(__file__).parents[3] / "bin" / "stressboard.mjs")]
TOKEN = "admin-token-for-tests"
OUTSIDE = re.compile(r"STRESSBOARD_|GITHUB_|GITLAB_|JENKINS_|BUILD_URL$|DATABASE_URL$|HOST$")


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    """The real server."""
    env = {name: value for name, value in os.environ.items() if not OUTSIDE.match(name)}
    command = [*COMMAND, "serve", "--port", "0", "--data", tmp_path_factory.mktemp("board")]
    with subprocess.Popen(
        command, env={**env, "STRESSBOARD_TOKEN": TOKEN}, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield next(found[1] for line in server.stdout if (found := re.search(r"running at (\S+)", line)))
        finally:
            server.terminate()


@pytest.fixture
def closed_url():
    """A port that is ours, with nothing listening on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class Job:
    """A CI job that runs real pytest, for a build of its own."""

    def __init__(self, pytester, url):
        self.pytester, self.url, self.build = pytester, url, f"rc/{uuid.uuid4().hex[:8]}"

    def run(self, *args, url=None):
        fields = [f"--stressboard-field=build={self.build}", "--stressboard-field=hardware=B200"]
        return self.pytester.runpytest_subprocess("--stressboard", url or self.url, *fields, *args)

    def push(self, *args):
        return self.pytester.run(*COMMAND, "push", "--url", self.url, *args)

    def get(self, route):
        with urllib.request.urlopen(f"{self.url}/api/v1{route}") as response:
            return json.load(response)

    def runs(self):
        items = self.get(f"/runs?build={self.build}")["items"]
        runs = {run["test"].split("::")[-1]: run for run in items}
        assert len(runs) == len(items)
        return runs

    def comparison(self):
        return self.get(f"/compare?base=build:{self.build}&head=build:{self.build}")

    def coverage(self):
        return {row["test"].split("::")[-1]: row["state"] for row in self.comparison()["coverage"]["tests"]}


@pytest.fixture
def job(pytester, url, monkeypatch):
    for name in filter(OUTSIDE.match, list(os.environ)):
        monkeypatch.delenv(name)
    monkeypatch.setenv("STRESSBOARD_TOKEN", TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return Job(pytester, url)
