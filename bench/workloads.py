"""The benchmark problems: their data, their targets, and how an answer to each is judged."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Arrays = dict[str, np.ndarray]

CLUSTERS = 64
ROUNDS = 20
NEIGHBORS = 10


@dataclass(frozen=True)
class Workload:
    """`flaw` says what is wrong with an answer, or returns None."""

    target: float
    target_peers: tuple[str, ...]  # against any other peer, the target is to be ahead
    make: Callable[[float], np.ndarray]
    flaw: Callable[[np.ndarray, Arrays, Arrays], str | None]


def blobs(rows: float, columns: int, count: int) -> np.ndarray:
    """Overlapping clouds, in which bounds on distances prune little."""
    rng = np.random.default_rng(0)
    centers = (0.5 * rng.normal(size=(count, columns))).astype(np.float32)
    noise = rng.standard_normal(size=(int(rows), columns), dtype=np.float32)
    return centers[rng.integers(count, size=int(rows))] + noise


def inertia(x: np.ndarray, centers: np.ndarray) -> float:
    wide = centers.astype(np.float64)
    total = 0.0
    for first in range(0, len(x), 50_000):
        block = x[first : first + 50_000].astype(np.float64)
        total += (block**2).sum() + ((wide**2).sum(1) - 2 * block @ wide.T).min(1).sum()
    return total


def kmeans_flaw(x: np.ndarray, answer: Arrays, reference: Arrays) -> str | None:
    """Rounding moves a few rows between clusters, so centres are compared by their inertia."""
    gap = inertia(x, answer["centers"]) / inertia(x, reference["centers"]) - 1
    return f"inertia differs by {gap:.1e}" if abs(gap) > 1e-4 else None


def knn_flaw(x: np.ndarray, answer: Arrays, reference: Arrays) -> str | None:
    """Near ties may swap, so neighbours are compared by their true distances."""

    def distances(indices: np.ndarray) -> np.ndarray:
        queries = x[: len(indices), None].astype(np.float64)
        return np.linalg.norm(x[indices] - queries, axis=2)

    gap = np.abs(distances(answer["indices"]) - distances(reference["indices"])).max()
    return f"a neighbour's distance differs by {gap:.1e}" if gap > 1e-4 else None


SKLEARN = ("scikit-learn", "intelex")

WORKLOADS = {
    "kmeans": Workload(2, SKLEARN, lambda s: blobs(500_000 * s, 32, CLUSTERS), kmeans_flaw),
    "knn": Workload(1.5, SKLEARN, lambda s: blobs(100_000 * s, 64, 10), knn_flaw),
}
