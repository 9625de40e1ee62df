"""Sends kept uploads to the server."""

from __future__ import annotations

import json
import os
import re
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from typing import Any

from . import spool

WORTH_RETRYING = {408, 429, 500, 502, 503, 504, 507}
PLAN_TIMEOUT_SECONDS = 20
# Judging gigabytes takes minutes.
UPLOAD_TIMEOUT_SECONDS = 60
SLOWEST_BYTES_PER_SECOND = 1_000_000


class NotDelivered(Exception):
    """The server is away, or will take nothing from us. What follows would fare no better."""


class Refused(Exception):
    """The server will not take this one upload."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would repeat a POST as a GET, which looks like success, and take the token along."""

    def redirect_request(self, *_args: object, **_kwargs: object) -> None:
        return None


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def _detail(error: urllib.error.HTTPError) -> str:
    try:
        return f"the server answered {error.code}: {json.load(error)['detail']}"
    except (ValueError, LookupError, TypeError, OSError, HTTPException):
        return f"the server answered {error.code}"


def _file_chunks(before: bytes, file: Path, after: bytes) -> Iterator[bytes]:
    yield before
    with file.open("rb") as content:
        yield from iter(lambda: content.read(1 << 20), b"")
    yield after


@dataclass
class Client:
    url: str
    retries: int = 3
    # Read at the start, since tests change the environment.
    token: str = field(default_factory=lambda: os.environ.get("STRESSBOARD_TOKEN", "").strip(), repr=False)

    def _request(self, entry: Path) -> tuple[urllib.request.Request, float]:
        kept = json.loads(entry.read_text(encoding="utf-8"))
        api = re.sub(r"(/api/v1)?/*$", "", self.url, count=1) + "/api/v1"
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if "planned" in kept:
            build = urllib.parse.quote(kept["planned"].pop("build"), safe="")
            body = json.dumps({name: value for name, value in kept["planned"].items() if value is not None})
            headers["Content-Type"] = "application/json"
            request = urllib.request.Request(f"{api}/builds/{build}/planned-tests", body.encode(), headers)
            return request, PLAN_TIMEOUT_SECONDS
        boundary, archive = uuid.uuid4().hex, spool.archive_of(entry)
        opening = f"--{boundary}\r\nContent-Disposition: form-data; name="
        form = "".join(
            f"{opening}{json.dumps(name, ensure_ascii=False)}\r\n\r\n{value}\r\n"
            for name, value in kept["fields"].items()
        )
        before = f'{form}{opening}"file"; filename="results.tar.gz"\r\n\r\n'.encode("utf-8", "replace")
        after = f"\r\n--{boundary}--\r\n".encode()
        size = len(before) + archive.stat().st_size + len(after)
        headers.update({"Content-Type": f"multipart/form-data; boundary={boundary}", "Content-Length": str(size)})
        request = urllib.request.Request(f"{api}/runs", _file_chunks(before, archive, after), headers)
        return request, UPLOAD_TIMEOUT_SECONDS + size / SLOWEST_BYTES_PER_SECOND

    def _exchange(self, entry: Path) -> dict[str, Any]:
        try:
            request, timeout = self._request(entry)
        except (OSError, ValueError, LookupError) as error:
            raise Refused(f"it cannot be read ({error})") from error
        with urllib.request.build_opener(_NoRedirects).open(request, timeout=timeout) as response:
            # Another server's 200, such as a proxy's sign-in page, must not pass for delivery.
            answer = json.loads(response.read() or "{}") if response.headers["X-Request-Id"] else None
        if not isinstance(answer, dict) or (request.full_url.endswith("/runs") and "runs" not in answer):
            raise NotDelivered(f"what answers at {self.url} is not Stressboard")
        return answer

    def send(self, entry: Path) -> list[str]:
        """Delivers an upload, removes it, and gives the server's verdicts and warnings as lines to print."""
        attempt = 0
        while True:
            try:
                answer = self._exchange(entry)
                break
            except urllib.error.HTTPError as error:
                reason = _detail(error)
                if error.code in (409, 413, 422):
                    raise Refused(reason) from error
                if error.code not in WORTH_RETRYING:
                    raise NotDelivered(reason) from error
            except (OSError, HTTPException) as error:
                reason = f"{self.url} cannot be reached ({getattr(error, 'reason', error)})"
            except ValueError as error:
                raise NotDelivered(f"the address, the token or the answer is malformed ({self.url})") from error
            if attempt >= self.retries:
                raise NotDelivered(reason)
            time.sleep(min(30, 2**attempt))
            attempt += 1
        spool.remove(entry)
        lines = []
        for run in answer.get("runs", []):
            lines.append(f"{run['verdict']:<8} {run['test']}: {run['summary']} {run['url']}")
            lines += [f"{'':<8} regressed: {regression['explanation']}" for regression in run["regressions"]]
        return [printable(line) for line in lines + [f"warning: {text}" for text in answer.get("warnings", [])]]

    def send_all(self, entries: list[Path]) -> list[str]:
        """Empties the list in order, so that no result arrives before its plan. In an outage the rest stay in it."""
        lines = []
        while entries:
            try:
                lines += self.send(entries[0])
            except Refused as error:
                lines.append(printable(f"{entries[0].name} was refused, and is kept: {error}"))
            except NotDelivered as error:
                lines.append(printable(f"Not delivered: {error}"))
                break
            entries.pop(0)
        return lines
