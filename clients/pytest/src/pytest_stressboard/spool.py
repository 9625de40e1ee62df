"""Uploads wait on disk until the server has them, so that neither an outage nor a kill loses one.

Each is NAME.stressboard.json, with its files in NAME.stressboard.tar.gz. `stressboard push` reads the same layout.
"""

from __future__ import annotations

import io
import json
import tarfile
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from .attachments import is_sent, names_for

DEFAULT_FOLDER = "stressboard-spool"


def archive_of(entry: Path) -> Path:
    return entry.with_suffix(".tar.gz")


def entries_in(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted(folder.glob("*.stressboard.json"))


def remove(entry: Path) -> None:
    entry.unlink(missing_ok=True)
    archive_of(entry).unlink(missing_ok=True)


def _files_under(path: Path, name: str, root: Path, seen: set[Path]) -> Iterator[tuple[Path, str]]:
    if not is_sent(path):
        return
    real = path.resolve()
    if path.is_file():
        yield path, name
    # A `latest` link to a folder beside it would give each of its runs twice, and a link upward would never end.
    elif real not in seen and not (path.is_symlink() and _overlap(real, root)):
        seen.add(real)
        for child in sorted(path.iterdir()):
            yield from _files_under(child, f"{name}/{child.name}", root, seen)


def _overlap(a: Path, b: Path) -> bool:
    return a.is_relative_to(b) or b.is_relative_to(a)


class Spool:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _new_entry(self) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.stressboard.json"

    @staticmethod
    def _commit(entry: Path, content: object) -> Path:
        partial = entry.with_suffix(".part")
        partial.write_text(json.dumps(content), encoding="utf-8")
        return partial.replace(entry)

    def keep_plan(self, build: str, hardware: str | None, branch: str | None, tests: Sequence[str]) -> Path:
        planned = {"build": build, "hardware": hardware, "branch": branch or None, "tests": tests}
        return self._commit(self._new_entry(), {"planned": planned})

    def keep_upload(self, fields: Mapping[str, str], texts: Mapping[str, str], paths: Sequence[Path]) -> Path:
        entry = self._new_entry()
        try:
            # The fastest level, since a higher one would be slower than a cluster's network.
            with tarfile.open(archive_of(entry), "w:gz", compresslevel=1, dereference=True) as archive:
                for name, text in texts.items():
                    data = text.encode("utf-8", "replace")
                    member = tarfile.TarInfo(name)
                    member.size = len(data)
                    archive.addfile(member, io.BytesIO(data))
                for path, name in zip(paths, names_for(paths, taken=set(texts))):
                    # The spool itself counts as seen, for a test that attaches the folder that holds it.
                    for file, inside in _files_under(path.resolve(), name, path.resolve(), {self.folder.resolve()}):
                        archive.add(file, inside)
        except OSError:
            remove(entry)
            raise
        return self._commit(entry, {"fields": fields})
