"""The options and the fixture."""

from __future__ import annotations

import re
from functools import partial

import pytest

from .attachments import Attachments, form_fields
from .client import Client
from .reporter import ATTACHMENTS, Reporter
from .spool import DEFAULT_FOLDER

REPORTER_NAME = "stressboard-reporter"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("stressboard", "reporting to Stressboard")
    group.addoption("--stressboard", metavar="URL", help="report to this board, with the token in STRESSBOARD_TOKEN")
    group.addoption(
        "--stressboard-field",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="a field of every run, such as build=1.3.0rc2 or hardware=GB300 (repeatable)",
    )
    group.addoption(
        "--stressboard-spool",
        metavar="FOLDER",
        default=DEFAULT_FOLDER,
        help=f"where uploads wait until the board has them (default: {DEFAULT_FOLDER})",
    )
    group.addoption(
        "--stressboard-follow", action="store_true", help="show what each test attaches on the board while it runs"
    )
    group.addoption(
        "--stressboard-retries", metavar="COUNT", type=int, default=3, help="how often to try again (default: 3)"
    )


def pytest_configure(config: pytest.Config) -> None:
    url = config.getoption("stressboard")
    if url is None or any(config.getoption(name, False) for name in ("collectonly", "setuponly", "setupplan")):
        return
    if not re.match(r"https?://[^/\s]", url):
        raise pytest.UsageError(f"--stressboard must be an address such as http://127.0.0.1:3000, but is {url!r}")
    pairs = config.getoption("stressboard_field")
    for pair in pairs:
        if not re.match(r"[^=]+=", pair):
            raise pytest.UsageError(f"--stressboard-field must be NAME=VALUE, but is {pair!r}")
    client = Client(url, config.getoption("stressboard_retries"))
    folder = config.invocation_params.dir / config.getoption("stressboard_spool")
    given = form_fields(dict(pair.split("=", 1) for pair in pairs))
    config.pluginmanager.register(Reporter(config, client, folder, given), REPORTER_NAME)


@pytest.fixture
def stressboard(request: pytest.FixtureRequest) -> Attachments:
    """Attaches a folder of artifacts, and fields, to this test's report."""
    reporter = request.config.pluginmanager.get_plugin(REPORTER_NAME)
    follow = partial(reporter.follow, request.node.nodeid) if isinstance(reporter, Reporter) else None
    attachments = Attachments(enabled=reporter is not None, follow=follow)
    attachments.followed = request.config.getoption("stressboard_follow")
    request.node.stash[ATTACHMENTS] = attachments
    return attachments
