"""Elementwise work and reductions on 20M elements, beside NumPy.

As a program, `arrays.py FOLDER REPEATS` is NumPy's turn: it prints each case's best time.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harness import HERE, Row, numbers_printed_by

ELEMENTS = 20_000_000
COLUMNS = 4000

# In NumPy, in accel, and the target. a and b are normal, p is positive and m is `a` as a matrix.
CASES = [
    ("a + b", "a + b", 1),
    ("a * 2 + 1", "a * 2 + 1", 1),
    ("np.add(a, b, out=out)", "a:add(b, { out = out })", 1),
    ("m - m[0]", "m - m[1]", 1),
    ("a / p", "a / p", 1),
    ("a > b", "a:gt(b)", 1),
    ("np.where(mask, a, b)", "mask:where(a, b)", 1),
    ("a.clip(-1, 1)", "a:clip(-1, 1)", 1),
    ("np.sqrt(p)", "p:sqrt()", 1),
    ("np.sin(a)", "a:sin()", 1),
    ("np.tanh(a)", "a:tanh()", 1),
    ("p ** 1.5", "p ^ 1.5", 1),
    ("np.exp(a)", "a:exp()", 2),
    ("np.log(p)", "p:log()", 2),
    ("p.sum()", "p:sum()", 1),
    ("m.sum(0)", "m:sum { axis = 1 }", 1),
    ("m.sum(1)", "m:sum { axis = 2 }", 1),
    ("np.nanmean(p)", "p:nanmean()", 1),
    ("a.std()", "a:std()", 1),
    ("a.max()", "a:max()", 1),
    ("a.argmax()", "a:argmax() - 1", 1),
    ("a.cumsum()", "a:cumsum()", 1),
]
TYPES = ("f32", "f64")


def save_inputs(folder: Path, scale: float) -> None:
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, int(ELEMENTS * scale) // COLUMNS * COLUMNS))
    for name, dtype in zip(TYPES, (np.float32, np.float64), strict=True):
        np.save(folder / f"{name}.npy", np.stack([a, b, np.exp(b)]).astype(dtype))


def variables(folder: Path, dtype: str, widen: bool = False) -> dict[str, object]:
    a, b, p = (
        row.astype(np.float64 if widen else row.dtype) for row in np.load(folder / f"{dtype}.npy")
    )
    return {
        "np": np,
        "a": a,
        "b": b,
        "p": p,
        "m": a.reshape(-1, COLUMNS),
        "mask": a > 0,
        "out": a.copy(),
    }


def time_numpy(folder: Path, repeats: int) -> Iterator[float]:
    for dtype in TYPES:
        names = variables(folder, dtype)
        for expression, _, _ in CASES:
            best = float("inf")
            for _ in range(repeats):
                start = time.perf_counter()
                result = eval(expression, names)
                best = min(best, time.perf_counter() - start)
                del result
            yield best


def flaws(folder: Path) -> Iterator[str | None]:
    """Every 997th element of our result against NumPy's in f64, which f32 would only blur."""
    for dtype, tolerance in zip(TYPES, (1e-6, 1e-12), strict=True):
        names = variables(folder, dtype, widen=True)
        for number, (expression, _, _) in enumerate(CASES, 1):
            expected = np.ravel(eval(expression, names))[::997].astype(np.float64)
            gap = np.abs(np.load(folder / f"{dtype}-{number}.npy") - expected)
            worst = (gap / np.maximum(np.abs(expected), 1)).max()
            yield None if worst <= tolerance else f"differs by {worst:.1e}"


def compare_arrays(options: argparse.Namespace) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        save_inputs(folder, options.scale)
        ours = [options.lua, HERE / "arrays.lua", folder, options.repeats, options.device, COLUMNS]
        commands = [
            [sys.executable, __file__, folder, options.repeats],
            ours + [c[1] for c in CASES],
        ]
        turns = [
            [numbers_printed_by(*command) for command in commands] for _ in range(options.rounds)
        ]
        labels = [(f"`{case[1]}` {dtype}", case[2]) for dtype in TYPES for case in CASES]
        for (label, target), theirs, own, flaw in zip(
            labels, *np.min(turns, 0), flaws(folder), strict=True
        ):
            yield Row(label, "NumPy", theirs, own, target, flaw, True)


if __name__ == "__main__":
    print(*time_numpy(Path(sys.argv[1]), int(sys.argv[2])))
