import shlex

from conftest import COMMAND

TEST = """
import json, time, urllib.request

def test_marathon(stressboard, tmp_path):
    stressboard.attach(tmp_path / "results", follow=True, model="followed", max={{"ttft.p99": 2000}})
    (tmp_path / "results").mkdir()
    log = tmp_path / "results" / "worker_gen_0.log"
    log.write_text("RuntimeError: CUDA error: an illegal memory access was encountered\\n")
    for _ in range({waits}):
        live = json.load(urllib.request.urlopen("{url}/api/v1/live-runs?state=running"))["items"]
        if live and live[0]["findings"]:
            break
        time.sleep(0.2)
    log.unlink()
    stressboard.fields(gpus=4)
"""


def test_a_followed_test_is_one_run_and_keeps_the_log_that_it_deleted(job, monkeypatch):
    monkeypatch.setenv("STRESSBOARD_COMMAND", shlex.join(COMMAND))
    job.pytester.makepyfile(TEST.format(url=job.url, waits=300))
    job.run().assert_outcomes(passed=1)
    run = job.runs()["test_marathon"]
    assert (run["verdict"], run["outcome"], run["gpus"], run["max"]) == ("fail", "passed", 4, {"ttft.p99": 2000})
    assert run["findings"][0]["file"] == "results/worker_gen_0.log"
    assert job.get("/live-runs")["items"][0]["runIds"] == [run["id"]]


def test_without_the_command_it_is_posted_when_it_ends(job, monkeypatch):
    monkeypatch.setenv("STRESSBOARD_COMMAND", "no-such-command")
    job.pytester.makepyfile(TEST.format(url=job.url, waits=0))
    job.run().stdout.fnmatch_lines(["*the stressboard command cannot follow*"])
    assert job.runs()["test_marathon"]["gpus"] == 4
