"""What every benchmark shares: a row of the table, and running a contestant in its own process."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent

# These two slow down a current NumPy, whose own OpenBLAS knows the CPU.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
}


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
            f"| {self.workload} | {self.peer} | {self.peer_seconds:.4f} | {self.seconds:.4f} "
            f"| {ratio:.2f}x | {self.target:g}x, {verdict} | {self.flaw or 'same'} |"
        )


def numbers_printed_by(*command: object, **variables: str) -> list[float]:
    words = [str(word) for word in command]
    output = subprocess.check_output(words, env=ENVIRONMENT | variables, text=True)
    return [float(word) for word in output.splitlines()[-1].split()]
