import os

import pytest

EVERY_OUTCOME = """
    import time
    import pytest

    @pytest.fixture
    def bad_setup():
        raise OSError("no GPUs")

    @pytest.fixture
    def bad_teardown():
        yield
        raise OSError("the server would not stop")

    @pytest.mark.parametrize("name", ['<a> & "é"'])
    def test_passes(name): pass
    def test_fails(): assert 1 == 2, "too slow"
    @pytest.mark.skip(reason="needs 8 GPUs")
    def test_skipped(): pass
    @pytest.mark.xfail(reason="known")
    def test_xfails(): assert False
    def test_setup(bad_setup): pass
    def test_teardown(bad_teardown): pass
    @pytest.mark.timeout(0.2)
    def test_hangs(): time.sleep(60)
    def test_subtest(subtests):
        with subtests.test():
            assert False
    def test_deselected(): pass
"""


@pytest.mark.parametrize("workers", ["0", "2"])
def test_every_selected_test_is_reported(job, workers):
    job.pytester.makepyfile(EVERY_OUTCOME)
    result = job.run("-k", "not deselected", "-n", workers)
    runs = job.runs()
    assert {name: (run["outcome"], run["verdict"]) for name, run in runs.items()} == {
        'test_passes[<a> & "\\xe9"]': ("passed", "pass"),
        "test_fails": ("failed", "fail"),
        "test_skipped": ("skipped", "invalid"),
        "test_xfails": ("skipped", "invalid"),
        "test_setup": ("error", "invalid"),
        "test_teardown": ("error", "invalid"),
        "test_hangs": ("timeout", "invalid"),
        "test_subtest": ("failed", "fail"),
    }
    assert "too slow" in runs["test_fails"]["outcomeMessage"]
    assert "needs 8 GPUs" in runs["test_skipped"]["outcomeMessage"]
    assert job.coverage().keys() == runs.keys()
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert runs["test_fails"]["url"] in result.stdout.str()
    assert not (job.pytester.path / "stressboard-spool").exists()


def test_a_fatal_line_in_captured_output_fails_a_test_that_passed(job):
    job.pytester.makepyfile(r"""
        def test_serves():
            print("\x1b[31m\0 <starting>\x1b[0m")
            print("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB")
    """)
    assert job.run().ret == pytest.ExitCode.OK
    run = job.runs()["test_serves"]
    assert (run["outcome"], run["verdict"]) == ("passed", "fail")
    assert "CUDA out of memory" in run["findings"][0]["message"]


def test_the_fixture_attaches_folders_and_fields(job):
    job.pytester.makepyfile("""
        import json, tempfile, pathlib, pytest

        RESULT = json.dumps({"model": "Qwen3-32B", "concurrency": 8, "metrics": {"output_throughput": 900},
                             "scores": [{"task": "gsm8k", "value": 0.4}]})

        @pytest.fixture
        def folder(tmp_path):
            yield tmp_path / "results"
            (tmp_path / "results" / "server.log").write_text("INFO:     Application startup complete.")

        def test_stress(folder, stressboard):
            stressboard.attach(folder, gpus=4)
            stressboard.fields(accuracy_threshold=0.42, streaming=False, profile={"max_seq_len": 9216}, image=None)
            folder.mkdir()
            (folder / "run.json").write_text(RESULT)
            (folder / "inputs.json").write_text("{}")
            (folder / "again").symlink_to(folder)

        def test_temporary(stressboard):
            with tempfile.TemporaryDirectory() as folder:
                pathlib.Path(folder, "run.json").write_text(RESULT)
                stressboard.attach(folder, copy=True)

        def test_lost(stressboard):
            stressboard.attach("nowhere")
    """)
    job.run().assert_outcomes(passed=3)
    runs = job.runs()
    run = runs["test_stress"]
    assert (run["gpus"], run["streaming"], run["profile"]) == (4, False, {"max_seq_len": "9216"})
    assert (run["metrics"]["output_throughput_per_gpu"], run["verdict"]) == (225, "fail")
    names = {file["name"] for file in run["artifacts"]}
    assert names == {"junit.xml", "run.json", "results/run.json", "results/server.log"}
    assert runs["test_temporary"]["metrics"] == {"output_throughput": 900}
    assert runs["test_lost"]["verdict"] == "invalid"


def test_the_job_and_the_gpu_are_detected(job, monkeypatch):
    smi = job.pytester.mkdir("bin") / "nvidia-smi"
    smi.write_text("#!/bin/sh\necho NVIDIA H200\necho NVIDIA H200\n")
    smi.chmod(0o755)
    monkeypatch.setenv("PATH", str(smi.parent), prepend=os.pathsep)
    for name, value in {"BUILD_URL": "https://ci.example/7", "GIT_COMMIT": job.build, "BRANCH_NAME": "next"}.items():
        monkeypatch.setenv(name, value)
    job.pytester.makepyfile("def test_one(): pass")
    job.pytester.runpytest_subprocess("--stressboard", job.url)
    run = job.runs()["test_one"]
    assert (run["hardware"], run["branch"], run["ciUrl"]) == ("H200", "next", "https://ci.example/7")
    assert job.coverage() == {"test_one": "ran"}


def test_it_is_idle_without_its_option_and_when_only_collecting(job):
    job.pytester.makepyfile("def test_one(stressboard): stressboard.attach('.', copy=True, gpus=1)")
    job.pytester.runpytest_subprocess().assert_outcomes(passed=1)
    assert "Stressboard" not in job.run("--collect-only").stdout.str()
    assert job.runs() == {}


def test_wrong_usage_is_refused_before_any_test_runs(job):
    assert job.run(url="board").ret == pytest.ExitCode.USAGE_ERROR
    assert job.run("--stressboard-field=gpus").ret == pytest.ExitCode.USAGE_ERROR


def test_a_pull_request_plans_nothing_for_main(job):
    job.pytester.makepyfile("def test_on_main(): pass\ndef test_added(): pass")
    job.run("-k", "on_main")
    job.run("--stressboard-field=branch=fix/speed")
    assert job.coverage() == {"test_on_main": "ran"}
