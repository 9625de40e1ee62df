"""One test's outcome and output, gathered over its set-up, call and teardown."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from datetime import datetime, timezone
from xml.sax.saxutils import escape, quoteattr

import pytest

WORST_LAST = ("passed", "skipped", "error", "timeout", "failed")
JUNIT_TAGS = {"skipped": "skipped", "error": "error", "timeout": "failure", "failed": "failure"}
# The server reads a JUnit report whole, so longer output goes as a log file, which it streams.
LONGEST_INLINE_OUTPUT = 16_000_000


def _xml_text(text: str) -> str:
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "", re.sub(r"\x1b\[[\d;]*m", "", text))


def _outcome_of(report: pytest.TestReport | pytest.CollectReport) -> str:
    if not report.failed:
        return "skipped" if report.skipped else "passed"
    if re.search(r"^E +Failed: Timeout\b", report.longreprtext, re.MULTILINE):
        return "timeout"
    return "failed" if report.when == "call" else "error"


@dataclass
class Result:
    test: str
    started: datetime = field(default_factory=lambda: datetime.now(timezone.utc))
    outcome: str = "passed"
    message: str = ""
    output: str = ""
    # `--setup-only` and the like pass through set-up and teardown without running the test.
    ran: bool = False

    def add(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        self.ran = self.ran or report.when == "call" or not report.passed
        # Each phase's report repeats the output of those before it.
        self.output = "\n".join(text for _title, text in report.sections)
        if report.skipped and hasattr(report, "wasxfail"):
            self.worsen("skipped", f"Expected to fail: {report.wasxfail}")
        else:
            message = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
            self.worsen(_outcome_of(report), message)

    def worsen(self, outcome: str, message: str) -> None:
        if WORST_LAST.index(outcome) > WORST_LAST.index(self.outcome):
            self.outcome, self.message = outcome, message

    def files(self) -> dict[str, str]:
        """The result as a JUnit report, from which the server takes the message, the duration and the output."""
        inline = len(self.output) <= LONGEST_INLINE_OUTPUT
        tag = JUNIT_TAGS.get(self.outcome)
        seconds = (datetime.now(timezone.utc) - self.started).total_seconds()
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<testsuite name="pytest"><testcase name={quoteattr(_xml_text(self.test))} time="{seconds:.3f}">',
            f"<{tag}>{escape(_xml_text(self.message[-100_000:]))}\n</{tag}>" if tag else "",
            f"<system-out>\n{escape(_xml_text(self.output))}\n</system-out>" if inline and self.output else "",
            "</testcase></testsuite>\n",
        ]
        report = {"junit.xml": "\n".join(filter(None, lines))}
        return report if inline else {**report, "captured-output.log": self.output}
