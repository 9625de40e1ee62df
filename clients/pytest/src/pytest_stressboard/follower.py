"""Shows a test on the board while it runs. The `stressboard` command does the following, on a folder of links."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from .attachments import names_for

TALLY = re.compile(r"[\d,]+ runs?:")
# What is written beside the attachments when the test ends.
RESERVED = {"run.json", "junit.xml"}


class Follower:
    """Raises OSError if the command cannot be started."""

    def __init__(self, url: str, retries: int, fields: Mapping[str, str], defaults: str) -> None:
        command = shlex.split(os.environ.get("STRESSBOARD_COMMAND") or "stressboard")
        self._scratch = tempfile.TemporaryDirectory(prefix="stressboard-")
        self._folder = Path(self._scratch.name, "upload")
        self._folder.mkdir()
        self._write({"run.json": defaults})
        self._output = Path(self._scratch.name, "output")
        options = ["--follow", "--until-fields", "--no-detect", "--url", url, "--retries", str(retries)]
        with self._output.open("w") as output:
            # In a session of its own, so that Ctrl-C reaches pytest alone, which then says how the test ended.
            self._process = subprocess.Popen(
                [*command, "push", str(self._folder), *options],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                text=True,
                start_new_session=True,
                env={**os.environ, "STRESSBOARD_FOLLOWED_FIELDS": json.dumps(fields), "FORCE_COLOR": "0"},
            )

    def _write(self, texts: Mapping[str, str]) -> None:
        for name, text in texts.items():
            (self._folder / name).write_text(text, encoding="utf-8", errors="replace")

    def link(self, paths: Sequence[Path]) -> None:
        """Under the names that an upload of them would have."""
        wanted = {self._folder / name: path for path, name in zip(paths, names_for(paths, set(RESERVED)))}
        for link in self._folder.rglob("*"):
            if link.is_symlink() and link not in wanted:
                link.unlink()
        for link, path in wanted.items():
            if not link.is_symlink():
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(path)

    def finish(self, fields: Mapping[str, str], texts: Mapping[str, str]) -> tuple[bool, list[str]]:
        """Whether the board has the run, and what the command said."""
        try:
            self._write(texts)
            self._process.communicate(json.dumps(fields))
            said = [line for line in self._output.read_text(errors="replace").splitlines() if line.strip()]
            # A crash exits with 1 too, so there must be a tally of the runs.
            return self._process.returncode in (0, 1, 2) and any(TALLY.match(line) for line in said), said
        finally:
            self._scratch.cleanup()
