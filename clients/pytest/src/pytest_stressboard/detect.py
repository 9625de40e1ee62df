"""What the CI job and the machine say of a run. `stressboard push` is the same, and one table of jobs tests both."""

from __future__ import annotations

import json
import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from .attachments import form_fields

# Stands for an owner who is not known, or is the team itself.
_ANYONE = "pr"
_LONGEST_BRANCH = 200


class _PullRequest(NamedTuple):
    head: str
    """Its own branch, or failing that its number."""
    fork: str
    """Who owns the fork that it comes from."""


class _Job(NamedTuple):
    commit: str = ""
    branch: str = ""
    url: str = ""
    pull_request: _PullRequest | None = None


def _env(*names: str) -> str:
    """The first of these variables that has a value."""
    return next((os.environ[name] for name in names if os.environ.get(name)), "")


def _fork_owner(source: str, target: str) -> str:
    """Both are given as `owner/name`."""
    is_fork = source and target and source.lower() != target.lower()
    return (source.rpartition("/")[0] or _ANYONE) if is_fork else ""


def _read_event() -> object:
    try:
        return json.loads(Path(_env("GITHUB_EVENT_PATH")).read_bytes())
    except (OSError, ValueError):
        # A container may be given the job's variables without this file.
        return None


def _on_github() -> _Job:
    event = _read_event()

    def said(path: str) -> str:
        value = event
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return "" if value is None else str(value)

    def fork_of(source: str) -> str:
        # A fork that was deleted has no name.
        if event is not None and not source:
            return _ANYONE
        return _fork_owner(source, _env("GITHUB_REPOSITORY") or said("repository.full_name"))

    url = f"{_env('GITHUB_SERVER_URL')}/{_env('GITHUB_REPOSITORY')}/actions/runs/{_env('GITHUB_RUN_ID')}"
    job = _Job(_env("GITHUB_SHA"), _env("GITHUB_REF_NAME"), url)
    # Under pull_request_target, workflow_run and issue_comment, GITHUB_SHA is the main branch's, and so is its build.
    if head := _env("GITHUB_HEAD_REF"):
        commit = said("pull_request.head.sha") if _env("GITHUB_EVENT_NAME") == "pull_request_target" else job.commit
        return _Job(commit, head, url, _PullRequest(head, fork_of(said("pull_request.head.repo.full_name"))))
    if said("issue.pull_request"):
        return _Job(url=url, pull_request=_PullRequest(said("issue.number"), _ANYONE))
    head = said("workflow_run.head_branch")
    followed = _Job(said("workflow_run.head_sha"), head, url)
    if said("workflow_run.event").startswith("pull_request"):
        fork = fork_of(said("workflow_run.head_repository.full_name"))
        return followed._replace(pull_request=_PullRequest(head, fork))
    return followed if head and head != job.branch else job


def _on_gitlab() -> _Job:
    head = _env("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_NAME")
    # CI_PROJECT_PATH is where the pipeline runs, which may be the fork itself.
    projects = [
        (_env("CI_MERGE_REQUEST_SOURCE_PROJECT_PATH"), _env("CI_MERGE_REQUEST_PROJECT_PATH", "CI_PROJECT_PATH")),
        (_env("CI_MERGE_REQUEST_SOURCE_PROJECT_ID"), _env("CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID")),
        (_env("CI_EXTERNAL_PULL_REQUEST_SOURCE_REPOSITORY"), _env("CI_EXTERNAL_PULL_REQUEST_TARGET_REPOSITORY")),
    ]
    fork = next(filter(None, (_fork_owner(*pair) for pair in projects)), "")
    pull_request = _PullRequest(head, fork) if head else None
    return _Job(_env("CI_COMMIT_SHA"), head or _env("CI_COMMIT_REF_NAME"), _env("CI_JOB_URL"), pull_request)


def _pull_request_on_jenkins() -> _PullRequest | None:
    """From a multibranch project, the GitHub Pull Request Builder or the GitLab plugin."""
    if head := _env("CHANGE_BRANCH", "CHANGE_ID"):
        return _PullRequest(head, _env("CHANGE_FORK"))
    if _env("ghprbPullId"):
        found = re.search(r"([^/:]+/[^/]+?)(?:\.git)?$", _env("ghprbAuthorRepoGitUrl"))
        fork = _fork_owner(found[1] if found else "", _env("ghprbGhRepository"))
        return _PullRequest(_env("ghprbSourceBranch", "ghprbPullId"), fork)
    if not _env("gitlabMergeRequestIid"):
        return None
    projects = [_env(f"gitlab{side}Namespace") + "/" + _env(f"gitlab{side}RepoName") for side in ("Source", "Target")]
    return _PullRequest(_env("gitlabSourceBranch"), _fork_owner(*projects))


def _on_jenkins() -> _Job:
    checked_out = re.sub(r"^(refs/heads/|(refs/remotes/)?origin/)", "", _env("GIT_BRANCH"))
    branch = _env("CHANGE_BRANCH", "BRANCH_NAME") or checked_out
    return _Job(_env("GIT_COMMIT"), branch, _env("BUILD_URL"), _pull_request_on_jenkins())


def _this_job() -> _Job:
    if _env("GITHUB_ACTIONS"):
        return _on_github()
    if _env("GITLAB_CI"):
        return _on_gitlab()
    return _on_jenkins() if _env("JENKINS_URL", "BUILD_URL") else _Job()


def _branch_of(job: _Job) -> str:
    """A pull request's runs must join no history but its own. Git allows no colon in a branch: `alice:main` is none."""
    request = job.pull_request
    if not request or (not request.fork and job.branch not in ("", "main", "master")):
        return job.branch
    return f"{request.fork or _ANYONE}:{request.head}"


def _local_gpu() -> str | None:
    command = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    try:
        output = subprocess.run(command, capture_output=True, text=True, timeout=10, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    names = {line.strip() for line in output.strip().splitlines()}
    return names.pop() if len(names) == 1 else None


def detect_fields(*, gpu: bool) -> dict[str, str]:
    job = _this_job()
    found = {"commit": job.commit, "branch": _branch_of(job)[:_LONGEST_BRANCH], "ciUrl": job.url}
    fields = form_fields({**found, "hardware": _local_gpu() if gpu else None})
    # A guess must never be the reason that an upload is refused.
    if not re.match(r"https?://\S+$", fields.get("ciUrl", "")):
        fields.pop("ciUrl", None)
    return fields
