"""What the CI job and the machine say of a run. `stressboard push` reads the same variables."""

from __future__ import annotations

import os
import re
import subprocess

from .attachments import form_fields


def _from_ci() -> dict[str, str | None]:
    get = os.environ.get
    if get("GITHUB_ACTIONS"):
        job = f"{get('GITHUB_SERVER_URL')}/{get('GITHUB_REPOSITORY')}/actions/runs/{get('GITHUB_RUN_ID')}"
        return {"commit": get("GITHUB_SHA"), "branch": get("GITHUB_HEAD_REF") or get("GITHUB_REF_NAME"), "ciUrl": job}
    if get("GITLAB_CI"):
        branch = get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME") or get("CI_COMMIT_REF_NAME")
        return {"commit": get("CI_COMMIT_SHA"), "branch": branch, "ciUrl": get("CI_JOB_URL")}
    if get("JENKINS_URL") or get("BUILD_URL"):
        checked_out = re.sub(r"^(refs/heads/|(refs/remotes/)?origin/)", "", get("GIT_BRANCH", ""))
        branch = get("CHANGE_BRANCH") or get("BRANCH_NAME") or checked_out
        return {"commit": get("GIT_COMMIT"), "branch": branch, "ciUrl": get("BUILD_URL")}
    return {}


def _local_gpu() -> str | None:
    command = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    try:
        output = subprocess.run(command, capture_output=True, text=True, timeout=10, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    names = {line.strip() for line in output.strip().splitlines()}
    return names.pop() if len(names) == 1 else None


def detect_fields(*, gpu: bool) -> dict[str, str]:
    fields = form_fields({**_from_ci(), "hardware": _local_gpu() if gpu else None})
    # A guess must never be the reason that an upload is refused.
    if not re.match(r"https?://\S+$", fields.get("ciUrl", "")):
        fields.pop("ciUrl", None)
    return fields
