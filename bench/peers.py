"""Times one peer on one workload: peers.py PEER WORKLOAD FOLDER REPEATS [resident].

Each peer has a process of its own, so that their thread pools never meet. It reads FOLDER/x.npy,
saves its answer beside it, and prints its best time. With `resident`, a GPU peer's data is on the
card before the clock starts and its answer stays there.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from workloads import CLUSTERS, NEIGHBORS, ROUNDS

Answer = dict[str, Any]

# How many distances a GPU peer holds at once: 4 GB in f32.
BLOCK_DISTANCES = 1 << 30


class Peer:
    """A library that works on NumPy's own arrays."""

    module = ""

    def upload(self, x: np.ndarray) -> Any:
        return x

    def download(self, value: Any) -> np.ndarray:
        return value

    def wait(self) -> None:
        """Returns once queued work is done."""


class ScikitLearn(Peer):
    module = "sklearn"

    def kmeans(self, x: Any) -> Answer:
        cluster = __import__(self.module + ".cluster").cluster
        model = cluster.KMeans(CLUSTERS, init=x[:CLUSTERS], n_init=1, max_iter=ROUNDS, tol=0)
        return {"centers": model.fit(x).cluster_centers_}

    def knn(self, x: Any) -> Answer:
        neighbors = __import__(self.module + ".neighbors").neighbors
        model = neighbors.NearestNeighbors(n_neighbors=NEIGHBORS).fit(x)
        return {"indices": model.kneighbors(x[: len(x) // 10])[1]}


class Intelex(ScikitLearn):
    module = "sklearnex"


class Faiss(Peer):
    module = "faiss"

    def kmeans(self, x: Any) -> Answer:
        import faiss

        model = faiss.Kmeans(x.shape[1], CLUSTERS, niter=ROUNDS, max_points_per_centroid=len(x))
        model.train(x, init_centroids=x[:CLUSTERS].copy())
        return {"centers": model.centroids, "labels": model.assign(x)[1]}

    def knn(self, x: Any) -> Answer:
        import faiss

        return {"indices": faiss.knn(x[: len(x) // 10], x, NEIGHBORS)[1]}


def query_blocks(x: Any) -> list[Any]:
    queries, size = x[: len(x) // 10], max(BLOCK_DISTANCES // len(x), 1)
    return [queries[first : first + size] for first in range(0, len(queries), size)]


class PyTorch(Peer):
    module = "torch"

    def upload(self, x: np.ndarray) -> Any:
        import torch

        return torch.from_numpy(x).cuda()

    def download(self, value: Any) -> np.ndarray:
        return value.cpu().numpy()

    def wait(self) -> None:
        import torch

        torch.cuda.synchronize()

    def kmeans(self, x: Any) -> Answer:
        def nearest(centers: Any) -> Any:
            return (centers * centers).sum(1).addmm(x, centers.T, alpha=-2).argmin(1)

        centers = x[:CLUSTERS]
        for _ in range(ROUNDS):
            labels = nearest(centers)
            sums = centers.new_zeros(centers.shape).index_add_(0, labels, x)
            centers = sums / labels.bincount(minlength=CLUSTERS).clamp(min=1)[:, None]
        return {"centers": centers, "labels": nearest(centers)}

    def knn(self, x: Any) -> Answer:
        import torch

        lengths = (x * x).sum(1)
        scores = (lengths.addmm(block, x.T, alpha=-2) for block in query_blocks(x))
        return {"indices": torch.cat([s.topk(NEIGHBORS, largest=False).indices for s in scores])}


class CuPy(Peer):
    module = "cupy"

    def upload(self, x: np.ndarray) -> Any:
        import cupy

        return cupy.asarray(x)

    def download(self, value: Any) -> np.ndarray:
        return value.get()

    def wait(self) -> None:
        import cupy

        cupy.cuda.Device().synchronize()

    def kmeans(self, x: Any) -> Answer:
        import cupy

        def nearest(centers: Any) -> Any:
            return ((centers * centers).sum(1) / 2 - x @ centers.T).argmin(1)

        centers = x[:CLUSTERS]
        for _ in range(ROUNDS):
            members = (nearest(centers) == cupy.arange(CLUSTERS)[:, None]).astype(x.dtype)
            centers = members @ x / cupy.maximum(members.sum(1), 1)[:, None]
        return {"centers": centers, "labels": nearest(centers)}

    def knn(self, x: Any) -> Answer:
        import cupy

        halves, found = (x * x).sum(1) / 2, []
        for block in query_blocks(x):
            scores, rows, columns = halves - block @ x.T, cupy.arange(len(block)), []
            for _ in range(NEIGHBORS):  # CuPy's argpartition sorts whole rows
                columns.append(scores.argmin(1))
                scores[rows, columns[-1]] = cupy.inf
            found.append(cupy.stack(columns, 1))
        return {"indices": cupy.concatenate(found)}


CPU_PEERS = {"scikit-learn": ScikitLearn, "intelex": Intelex, "faiss": Faiss}
GPU_PEERS = {"pytorch": PyTorch, "cupy": CuPy}


def main(name: str, workload: str, folder: str, repeats: str, resident: str = "") -> None:
    peer = (CPU_PEERS | GPU_PEERS)[name]()
    solve: Callable[[Any], Answer] = getattr(peer, workload)
    x = np.load(Path(folder, "x.npy"))
    solve(peer.upload(x[: max(len(x) // 50, 1000)]))  # absorbs imports and compilation
    placed, best = peer.upload(x) if resident else None, float("inf")
    for _ in range(int(repeats)):
        peer.wait()
        start = time.perf_counter()
        answer = solve(placed if resident else peer.upload(x))
        if not resident:
            answer = {key: peer.download(value) for key, value in answer.items()}
        peer.wait()
        best = min(best, time.perf_counter() - start)
    if resident:
        answer = {key: peer.download(value) for key, value in answer.items()}
    np.savez(Path(folder, name + ".npz"), **answer)
    print(best)


if __name__ == "__main__":
    main(*sys.argv[1:])
