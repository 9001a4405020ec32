"""What every benchmark shares: problems, peers, rows of the table and running a contestant."""

import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent

# These two slow down a current NumPy, whose own OpenBLAS knows the CPU.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
}

# A peer that takes more seconds than this is timed only once.
PATIENCE = 4

Arrays = dict[str, np.ndarray]

# A function stands for a part that only checks the work, and is left off the clock. A solver
# that returns a function has only prepared, and that function is timed instead.
Answer = dict[str, Any]


@dataclass(frozen=True)
class Workload:
    """`flaw` says what is wrong with an answer, or returns None."""

    target: float
    target_peers: tuple[str, ...]  # against any other peer, the target is to be ahead
    make: Callable[[float], Arrays]  # x, then perhaps y, z or queries, and a truth; {} to skip
    flaw: Callable[[Arrays, Arrays, Arrays], str | None]


class Peer:
    """A library that works on NumPy's own arrays."""

    module = ""

    def upload(self, x: np.ndarray) -> Any:
        return x

    def download(self, value: Any) -> np.ndarray:
        return value

    def wait(self) -> None:
        """Returns once queued work is done."""


@dataclass
class Row:
    workload: str
    peer: str
    peer_seconds: float
    seconds: float
    target: float
    flaw: str | None
    is_reference: bool  # the peer that accel's answer must agree with

    def __str__(self) -> str:
        ratio = self.peer_seconds / self.seconds
        verdict = "met" if ratio >= self.target else "MISSED"
        return (
            f"| {self.workload} | {self.peer} | {self.peer_seconds:.3g} | {self.seconds:.3g} "
            f"| {ratio:.2f}x | {self.target:g}x, {verdict} | {self.flaw or 'same'} |"
        )


def numbers_printed_by(*command: object, **variables: str) -> list[float]:
    words = [str(word) for word in command]
    output = subprocess.check_output(words, env=ENVIRONMENT | variables, text=True)
    return [float(word) for word in output.splitlines()[-1].split()]


def within(tolerance: float, name: str) -> Callable[..., str | None]:
    """Judges one array of an answer, relative to its size where that is over 1."""

    def flaw(_: Arrays, answer: Arrays, reference: Arrays) -> str | None:
        ours, theirs = answer[name].astype(np.float64), reference[name].astype(np.float64)
        if ours.shape != theirs.shape or not np.array_equal(np.isnan(ours), np.isnan(theirs)):
            return f"{name}: the shapes or the missing values differ"
        gap = np.nanmax(np.abs(ours - theirs) / np.maximum(np.abs(theirs), 1))
        return f"{name}: one differs by {gap:.1e}" if gap > tolerance else None

    return flaw


def no_lower(name: str, score: Callable[[Arrays, Arrays], float]) -> Callable[..., str | None]:
    def flaw(data: Arrays, answer: Arrays, reference: Arrays) -> str | None:
        ours, theirs = score(data, answer), score(data, reference)
        print(f"{name}: {ours:.4f}, and the peer's {theirs:.4f}", file=sys.stderr)
        return f"{name} is {ours:.4f}, not {theirs:.4f}" if ours < theirs - 0.01 else None

    return flaw
