"""Reports a session. Nothing here changes a test's outcome or pytest's exit status."""

from __future__ import annotations

import contextlib
import json
import shlex
import time
from collections.abc import Generator
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import pytest

from . import spool
from .attachments import Attachments
from .client import Client, printable
from .detect import detect_fields
from .follower import Follower
from .result import Result

ATTACHMENTS = pytest.StashKey[Attachments]()
RESULT = pytest.StashKey[Result]()
# After a failed delivery, so that an outage does not add its timeouts to every test.
PAUSE_SECONDS = 300


class Reporter:
    def __init__(self, config: pytest.Config, client: Client, folder: Path, given: dict[str, str]) -> None:
        self.config, self.client, self.given = config, client, given
        self.spool = spool.Spool(folder)
        self.detected = detect_fields(gpu="hardware" not in given)
        self.uncollected: list[Result] = []
        self.waiting: list[Path] = []
        self.paused_until = 0.0
        self.lines: list[str] = []
        self.followers: dict[str, Follower] = {}

    def follow(self, test: str, attachments: Attachments) -> None:
        try:
            if test not in self.followers:
                fields = {**self.given, **attachments.given, "test": test}
                self.followers[test] = Follower(self.client.url, self.client.retries, fields, json.dumps(self.detected))
            self.followers[test].link(attachments.paths)
        except OSError as error:
            self.lines.append(f"Tests are posted when they end, since the stressboard command cannot follow: {error}")

    def _finish_following(self, test: str, fields: dict[str, str], texts: dict[str, str]) -> bool:
        follower = self.followers.pop(test, None)
        delivered, said = follower.finish(fields, texts) if follower else (False, [])
        self.lines += map(printable, said)
        return delivered

    def _flush(self) -> None:
        if time.monotonic() >= self.paused_until:
            self.lines += self.client.send_all(self.waiting)
            self.paused_until = time.monotonic() + PAUSE_SECONDS if self.waiting else 0.0

    def _keep(self, result: Result, attachments: Attachments) -> None:
        # In a run.json at the top, guesses yield to the test's own run.json.
        defaults = json.dumps({**self.detected, "startedAt": result.started.isoformat(timespec="milliseconds")})

        def keep(paths: list[Path]) -> None:
            fields = {**self.given, **attachments.given, "test": result.test, "outcome": result.outcome}
            texts = {"run.json": defaults, **result.files()}
            if not self._finish_following(result.test, fields, texts):
                self.waiting.append(self.spool.keep_upload(fields, texts, paths))

        for path in attachments.paths:
            if not path.exists() and result.outcome == "passed":
                result.worsen("error", f"The test passed, but what it attached does not exist: {path}")
        try:
            try:
                keep(attachments.paths)
            except OSError as error:
                result.worsen("error", f"What the test attached cannot be packed: {error}")
                self.lines.append(f"{result.test} is reported without what it attached: {error}")
                keep([])
        except OSError as error:
            self.lines.append(f"{result.test} was not reported, since {self.spool.folder} cannot be written: {error}")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        # A module that skips itself has no tests to select, so under -k or -m there is no telling if it was wanted.
        filtered = self.config.getoption("keyword") or self.config.getoption("markexpr")
        if report.nodeid and (report.failed or (report.skipped and not filtered)):
            self.uncollected.append(Result(report.nodeid))
            self.uncollected[-1].add(report)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        fields = {**self.detected, **self.given}
        build = fields.get("build") or fields.get("commit")
        tests = [item.nodeid for item in session.items]
        try:
            if build:
                self.waiting.append(self.spool.keep_plan(build, fields.get("hardware"), fields.get("branch"), tests))
            else:
                self.lines.append("No tests were planned, since no build is named. Add --stressboard-field build=NAME.")
        except OSError as error:
            self.lines.append(f"No tests were planned, since {self.spool.folder} cannot be written: {error}")
        # Every xdist worker collects the same modules.
        if getattr(self.config, "workerinput", {}).get("workerid", "gw0") == "gw0":
            for result in self.uncollected:
                self._keep(result, Attachments())
        self._flush()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        report: pytest.TestReport = (yield).get_result()
        # Of a test that is run again, the last attempt counts.
        if report.when == "setup" or RESULT not in item.stash:
            item.stash[RESULT] = Result(item.nodeid, datetime.fromtimestamp(call.start, timezone.utc))
        item.stash[RESULT].add(report)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        # Outermost, so that the upload is outside pytest-timeout's clock and follows a test's last rerun.
        interrupted = (yield).excinfo is not None
        attachments = item.stash.get(ATTACHMENTS, Attachments())
        result = item.stash.get(RESULT, None)
        if result and interrupted:
            result.worsen("error", "pytest was interrupted during this test.")
        if result and (result.ran or interrupted):
            self._keep(result, attachments)
            self._flush()
            del item.stash[RESULT]
        attachments.discard_copies()

    def pytest_sessionfinish(self) -> None:
        self.paused_until, self.client.retries = 0.0, 0
        self._flush()
        if hasattr(self.config, "workeroutput"):
            self.config.workeroutput["stressboard"] = self.lines
        else:
            with contextlib.suppress(OSError):
                self.spool.folder.rmdir()

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.lines += getattr(node, "workeroutput", {}).get("stressboard", [])

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("Stressboard")
        for line in dict.fromkeys(self.lines):
            terminalreporter.write_line(line)
        kept = len(spool.entries_in(self.spool.folder))
        if kept:
            folder, url = shlex.quote(str(self.spool.folder)), shlex.quote(self.client.url)
            terminalreporter.write_line(f"Uploads kept in {folder}: {kept}. The tests' own results stand.", yellow=True)
            terminalreporter.write_line(f"Send them later with: python -m pytest_stressboard {url} {folder}")
            terminalreporter.write_line(f"or: stressboard push {folder} --url {url}")
