"""The command's lib/cli/push/ci-job.test.ts reads the same table."""

import json
import os
from pathlib import Path

import pytest

from pytest_stressboard.detect import detect_fields

SYSTEMS = json.loads(Path(__file__).with_name("ci_jobs.json").read_text())
JOBS = [
    pytest.param(system["env"], job, id=f"{system['system']}: {job['name']}")
    for system in SYSTEMS
    for job in system["jobs"]
]


@pytest.mark.parametrize(("shared", "case"), JOBS)
def test_the_branch_and_commit_of_a_job(shared, case, tmp_path, monkeypatch):
    event = tmp_path / "event.json"
    if "event" in case:
        event.write_text(json.dumps(case["event"]))
    monkeypatch.setattr(os, "environ", {**shared, **case["env"], "GITHUB_EVENT_PATH": str(event)})
    assert detect_fields(gpu=False) == case["fields"]
