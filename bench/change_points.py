"""Reads a JSON list of series, and writes each one's change points as Otava finds them with its defaults."""

import json
import sys

from otava.analysis import compute_change_points


def changes_in(series: list[float]) -> list[tuple[int, float]]:
    points, _ = compute_change_points(series)
    return [(int(point.index), float(point.stats.forward_rel_change())) for point in points]


json.dump([changes_in(series) for series in json.load(sys.stdin)], sys.stdout)
