import sys

import pytest

TWO_TESTS = """
    def test_passes(): pass
    def test_fails(): assert False
"""


def test_a_killed_job_leaves_its_build_incomplete(job):
    job.pytester.makepyfile("""
        import os, signal
        def test_first(): pass
        def test_killed(): os.kill(os.getpid(), signal.SIGKILL)
        def test_never_reached(): pass
    """)
    job.run()
    assert job.coverage() == {"test_first": "ran", "test_killed": "missing", "test_never_reached": "missing"}
    assert job.comparison()["verdict"] == "incomplete"


def test_a_job_that_selects_nothing_leaves_its_build_incomplete(job):
    job.pytester.makepyfile(TWO_TESTS)
    job.run("-k", "passes")
    assert job.comparison()["emptySelections"] == []
    assert job.run("-k", "misspelt").ret == pytest.ExitCode.NO_TESTS_COLLECTED
    comparison = job.comparison()
    assert (comparison["verdict"], comparison["emptySelections"]) == ("incomplete", ["B200"])


def test_modules_that_cannot_be_collected_are_reported(job):
    job.pytester.makepyfile(test_broken="import absent", test_unfit="import pytest; pytest.importorskip('absent')")
    job.run()
    outcomes = {name: run["outcome"] for name, run in job.runs().items()}
    assert outcomes == {"test_broken.py": "error", "test_unfit.py": "skipped"}


@pytest.mark.parametrize("sender", ["plugin", "push"])
def test_uploads_are_kept_through_an_outage_and_sent_later(job, closed_url, sender):
    job.pytester.makepyfile(TWO_TESTS + "    def test_after(): pass")
    result = job.run("-x", "--stressboard-retries=0", url=closed_url)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*cannot be reached*", "Uploads kept in *stressboard-spool: 3*"])
    assert job.runs() == {}
    if sender == "push":
        assert job.push("stressboard-spool").ret == 1
        assert (len(job.runs()), job.coverage()["test_after"]) == (2, "missing")
    # After a push, the plugin's own sending is a retry, and adds nothing.
    assert job.pytester.run(sys.executable, "-m", "pytest_stressboard", job.url).ret == 0
    assert {name: run["verdict"] for name, run in job.runs().items()} == {"test_passes": "pass", "test_fails": "fail"}
    assert job.coverage()["test_after"] == "missing"
    assert list((job.pytester.path / "stressboard-spool").iterdir()) == []


def test_a_wrong_token_keeps_the_uploads_and_the_exit_status(job, monkeypatch):
    monkeypatch.setenv("STRESSBOARD_TOKEN", "wrong")
    job.pytester.makepyfile("def test_one(): pass")
    result = job.run()
    assert result.ret == pytest.ExitCode.OK
    result.stdout.fnmatch_lines(["*401*token is not valid*", "Uploads kept in *: 2*"])


def test_a_refused_upload_is_kept_and_holds_up_no_other(job):
    job.pytester.makepyfile("""
        def test_wrong(stressboard): stressboard.fields(accuracy_threshold=42)
        def test_right(): pass
    """)
    job.run().stdout.fnmatch_lines(["*was refused*accuracyThreshold must be a fraction*"])
    assert job.coverage() == {"test_wrong": "missing", "test_right": "ran"}
