import pytest

SLOW = """
    import json

    def results(folder, ttft):
        folder.mkdir(parents=True)
        (folder / "run.json").write_text(json.dumps({"metrics": {"ttft.p99": ttft, "output_throughput": 900}}))
        return folder
"""


@pytest.mark.parametrize("spooled", [False, True])
def test_limits_are_arguments_of_the_fixture(job, closed_url, spooled):
    job.pytester.makepyfile(f"""{SLOW}
    def test_quick(stressboard, tmp_path):
        stressboard.attach(results(tmp_path / "r", 1500), max={{"ttft.p99": 2000}}, min={{"output_throughput": 1e2}})
    def test_slow(stressboard, tmp_path):
        stressboard.attach(results(tmp_path / "r", 2500))
        stressboard.fields(max={{"ttft": {{"p99": 2000}}}})
    def test_misnamed(stressboard, tmp_path):
        stressboard.attach(results(tmp_path / "r", 2500), max_ttft=2000)
    """)
    result = job.run("--stressboard-retries=0", url=closed_url if spooled else None)
    if spooled:
        result = job.push("stressboard-spool", "--min.output_throughput=100")
    assert "Did you mean max.ttft.p99?" in result.stdout.str() + result.stderr.str()
    runs = job.runs()
    assert (runs["test_quick"]["verdict"], runs["test_quick"]["min"]) == ("pass", {"output_throughput": 100})
    assert runs["test_slow"]["summary"] == "TTFT p99 is 2,500 ms, above the limit of 2,000 ms"


@pytest.mark.parametrize("copy", [False, True])
@pytest.mark.parametrize("attached", ["log", "log.parent"])
def test_attachments_of_one_name_are_all_sent(job, attached, copy):
    job.pytester.makepyfile(f"""
    def test_workers(stressboard, tmp_path):
        for worker, last in [("ctx", "[TRT-LLM] [I] one"), ("gen", "Segmentation fault"), ("router", "two")]:
            log = tmp_path / worker / "logs" / "server.log"
            log.parent.mkdir(parents=True)
            log.write_text(f"[TRT-LLM] [I] serving\\n{{last}}\\n")
            stressboard.attach({attached}, copy={copy})
    """)
    job.run()
    run = job.runs()["test_workers"]
    assert len({file["sha256"] for file in run["artifacts"] if file["name"].endswith("server.log")}) == 3
    assert (run["verdict"], run["findings"][0]["message"]) == ("fail", "Segmentation fault")


def test_an_attached_run_json_speaks_for_the_other_attachments(job):
    job.pytester.makepyfile(f"""{SLOW}
    def test_slow(stressboard, tmp_path):
        (tmp_path / "run.json").write_text(json.dumps({{"model": "own", "max": {{"ttft.p99": 2000}}}}))
        stressboard.attach(tmp_path / "run.json")
        stressboard.attach(results(tmp_path / "r", 2500))
    """)
    job.run()
    run = job.runs()["test_slow"]
    assert (run["model"], run["verdict"]) == ("own", "fail")
