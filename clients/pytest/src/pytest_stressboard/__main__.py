"""Sends the uploads that were kept while the server was away: `python -m pytest_stressboard URL [FOLDER]`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from . import spool
from .client import Client

NOT_DELIVERED = 3


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m pytest_stressboard", description="Sends kept uploads.")
    parser.add_argument("url", help="the board's address; the token comes from STRESSBOARD_TOKEN")
    parser.add_argument("folder", nargs="?", type=Path, default=Path(spool.DEFAULT_FOLDER))
    parser.add_argument("--retries", type=int, default=3)
    options = parser.parse_args()
    entries = spool.entries_in(options.folder)
    count = len(entries)
    for line in Client(options.url, options.retries).send_all(entries):
        print(line)
    left = len(spool.entries_in(options.folder))
    print(f"Sent {count - left} of {count} kept in {options.folder}.")
    return NOT_DELIVERED if left else 0


if __name__ == "__main__":
    sys.exit(main())
