"""What a test adds to its own report."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timezone
from pathlib import Path


def field_name(name: str) -> str:
    """`accuracy_threshold` is the field `accuracyThreshold`. The key after a dot is the user's own."""
    field, dot, key = name.partition(".")
    return re.sub(r"[_-]([a-z])", lambda match: match[1].upper(), field) + dot + key


def field_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.astimezone(timezone.utc).isoformat()
    if isinstance(value, (list, tuple)):
        return ",".join(map(field_text, value))
    return str(value)


def form_fields(values: Mapping[str, object], prefix: str = "") -> dict[str, str]:
    """Fields as a form carries them. None and blank are not said, since CI expands an unset variable to nothing."""
    fields: dict[str, str] = {}
    for key, value in values.items():
        name = f"{prefix}{key}" if prefix else field_name(key)
        if isinstance(value, Mapping):
            fields.update(form_fields(value, f"{name}."))
        elif value is not None and field_text(value).strip():
            fields[name] = field_text(value)
    return fields


class Attachments:
    """The `stressboard` fixture. Without `--stressboard` it takes everything and does nothing."""

    def __init__(self, *, enabled: bool = True, follow: Callable[[Attachments], None] | None = None) -> None:
        self.paths: list[Path] = []
        self.given: dict[str, str] = {}
        self.followed = False
        self._enabled = enabled
        self._follow = follow
        self._copies: list[Path] = []

    def attach(
        self, path: str | os.PathLike[str], *, copy: bool = False, follow: bool = False, **fields: object
    ) -> None:
        """Sends a folder or a file with this test, as it is after teardown.

        Call it before anything can fail: the folder need not exist yet. With `copy`, it is taken as it is now, for
        one that will be gone by then. With `follow`, the board shows it while the test runs.
        """
        self.fields(**fields)
        source = Path(os.path.normpath(Path(path).absolute()))
        if copy and self._enabled and source.exists():
            self._copies.append(Path(tempfile.mkdtemp(prefix="stressboard-")))
            kept = self._copies[-1] / source.name
            if source.is_dir():
                shutil.copytree(source, kept, ignore=_ignored_in_copy)
            else:
                shutil.copyfile(source, kept)
            source = kept
        if source not in self.paths:
            self.paths.append(source)
        self.followed = self.followed or follow
        if self.followed and self._follow:
            self._follow(self)

    def fields(self, **fields: object) -> None:
        """Sets fields of this test's runs: `fields(gpus=4, max={"ttft.p99": 2000}, profile={"max_seq_len": 9216})`."""
        self.given.update(form_fields(fields))

    def discard_copies(self) -> None:
        for folder in self._copies:
            shutil.rmtree(folder, ignore_errors=True)


def is_sent(path: Path) -> bool:
    """Not AIPerf's pool of prompts, which is large and private, and no socket, pipe or broken link."""
    return path.name != "inputs.json" and (path.is_file() or path.is_dir())


def _ignored_in_copy(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if not is_sent(Path(folder, name))]


def names_for(paths: Sequence[Path], taken: set[str]) -> Iterator[str]:
    """Each keeps its own name, since the server reads fields from a folder's name. Namesakes get a folder each."""
    # A run.json speaks for what is beside it, so the test's own takes the other attachments along, below ours.
    top = "attached/" if any(path.name == "run.json" for path in paths) else ""
    for index, path in enumerate(paths):
        name = top + path.name
        yield f"{top}attached-{index}/{path.name}" if name in taken else name
        taken.add(name)
