import os
import re
import sys
from pathlib import Path

PAGE = (Path(__file__).parents[3] / "docs" / "ci.md").read_text(encoding="utf-8")
RUN_LOAD = """
def run_load(output):
    (output / "run.json").write_text('{"model": "from-docs", "requests": {"ok": 98, "errored": 2}}')
"""


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def test_the_pytest_examples_work_as_written(job, monkeypatch):
    monkeypatch.setenv("STRESSBOARD_URL", job.url)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    job.pytester.makepyfile(RUN_LOAD + blocks("python")[0])
    examples = [block for block in blocks("sh") if "pytest" in block]
    assert [job.pytester.run("bash", "-ec", example).ret for example in examples] == [0, 0]
    job.build = "1.3.0rc2"
    run = job.runs()["test_stress"]
    assert (run["hardware"], run["gpus"], run["maxErrorRate"], run["verdict"]) == ("GB300", 4, 0.01, "fail")
