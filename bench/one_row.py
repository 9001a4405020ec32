"""predict_one on a Lua list, beside scikit-learn's predict on an array of one row.

Run as a script, it times the peer: one_row.py MODEL FOLDER CALLS REPEATS.
"""

import argparse
import importlib.util
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from harness import HERE, Row, numbers_printed_by

CASES = [
    ("ridge", 128),
    ("ridge", 10),
    ("logistic", 100),
    ("logistic", 10),
    ("pipeline", 100),
    ("forest", 10),
]
CALLS, QUERIES, CLASSES, TARGET = 10_000, 100, 5, 50


def save_data(folder: Path, name: str, columns: int) -> None:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, columns))
    scores = x @ rng.normal(size=(columns, CLASSES)) + rng.normal(size=(len(x), CLASSES))
    np.save(folder / "x.npy", x)
    np.save(folder / "y.npy", scores[:, 0] if name == "ridge" else scores.argmax(axis=1))
    np.save(folder / "queries.npy", rng.normal(size=(QUERIES, columns)))


def peer_model(name: str) -> Any:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    logistic = LogisticRegression(tol=1e-8, max_iter=1000)
    pipeline = make_pipeline(StandardScaler(), logistic)
    forest = RandomForestClassifier(random_state=0)
    return {"ridge": Ridge(), "logistic": logistic, "pipeline": pipeline, "forest": forest}[name]


def time_peer(name: str, folder: Path, calls: int, repeats: int) -> float:
    model = peer_model(name).fit(np.load(folder / "x.npy"), np.load(folder / "y.npy"))
    rows, best = list(np.load(folder / "queries.npy")[:, None]), float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        for _ in range(calls // len(rows)):
            answers = [model.predict(row) for row in rows]
        best = min(best, time.perf_counter() - start)
    np.save(folder / "peer.npy", np.concatenate(answers))
    return best


def compare_case(name: str, columns: int, options: argparse.Namespace) -> Row:
    commands = [[sys.executable, HERE / "one_row.py"], [options.lua, HERE / "one_row.lua"]]
    wanted = CALLS * options.scale / (20 if name == "forest" else 1)
    calls = max(round(wanted / QUERIES), 1) * QUERIES
    best = [float("inf")] * len(commands)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        save_data(folder, name, columns)
        for _ in range(options.rounds):
            for i, command in enumerate(commands):
                seconds = numbers_printed_by(*command, name, folder, calls, options.repeats)[0]
                best[i] = min(best[i], seconds)
        close = np.isclose(np.load(folder / "accel.npy"), np.load(folder / "peer.npy"), 1e-8, 1e-8)
    same = close.mean() >= (0.8 if name == "forest" else 1)  # each forest has its own draws
    label = f"predict_one, {name}, {columns} columns, {calls} calls"
    flaw = None if same else "the predictions differ"
    return Row(label, "scikit-learn", best[0], best[1], TARGET, flaw, True)


def compare_one_row(options: argparse.Namespace) -> Iterator[Row]:
    if not importlib.util.find_spec("sklearn"):
        print("one_row is left out: scikit-learn is not installed", file=sys.stderr)
        return
    for name, columns in CASES:
        yield compare_case(name, columns, options)


if __name__ == "__main__":
    print(time_peer(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])))
