"""The libraries that accel's estimators are timed beside."""

import importlib
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from harness import Answer, Peer
from learn_workloads import (
    CLUSTERS,
    COMPONENTS,
    EPS,
    LASSO_ALPHA,
    MIN_CLUSTER_SIZE,
    MIN_SAMPLES,
    NEIGHBORS,
    ROUNDS,
    TREES,
)

# How many distances a GPU peer holds at once: 4 GB in f32.
BLOCK_DISTANCES = 1 << 30


class ScikitLearn(Peer):
    module = "sklearn"

    def estimator(self, family: str, name: str) -> Any:
        return getattr(importlib.import_module(f"{self.module}.{family}"), name)

    def linear(self, name: str, x: Any, y: Any, **parameters: float) -> Answer:
        model = self.estimator("linear_model", name)(**parameters).fit(x, y)
        return {"coef": model.coef_, "intercept": model.intercept_}

    def kmeans(self, x: Any, _: Any) -> Answer:
        kind = self.estimator("cluster", "KMeans")
        model = kind(CLUSTERS, init=x[:CLUSTERS], n_init=1, max_iter=ROUNDS, tol=0)
        return {"centers": model.fit(x).cluster_centers_}

    def knn(self, x: Any, _: Any) -> Answer:
        model = self.estimator("neighbors", "NearestNeighbors")(n_neighbors=NEIGHBORS).fit(x)
        return {"indices": model.kneighbors(x[: len(x) // 10])[1]}

    def pca(self, x: Any, _: Any) -> Answer:
        return {"scores": self.estimator("decomposition", "PCA")(COMPONENTS).fit_transform(x)}

    def ridge(self, x: Any, y: Any) -> Answer:
        return self.linear("Ridge", x, y)

    def lasso(self, x: Any, y: Any) -> Answer:
        return self.linear("Lasso", x, y, alpha=LASSO_ALPHA)

    def logistic(self, x: Any, y: Any) -> Answer:
        return self.linear("LogisticRegression", x, y)

    def linear_svc(self, x: Any, y: Any) -> Answer:
        model = self.estimator("svm", "LinearSVC")().fit(x, y)
        return {"coef": model.coef_, "intercept": model.intercept_}

    def svc(self, x: Any, y: Any) -> Answer:
        model = self.estimator("svm", "SVC")().fit(x, y)
        return {"decisions": lambda: model.decision_function(x[:2000])}

    def dbscan(self, x: Any, _: Any) -> Answer:
        model = self.estimator("cluster", "DBSCAN")(EPS, min_samples=MIN_SAMPLES, n_jobs=-1).fit(x)
        return {"labels": model.labels_, "cores": model.core_sample_indices_}

    def hdbscan(self, x: Any, _: Any) -> Answer:
        model = self.estimator("cluster", "HDBSCAN")(MIN_CLUSTER_SIZE, n_jobs=-1, copy=False)
        return {"labels": model.fit(x).labels_}

    def tsne(self, x: Any, _: Any) -> Answer:
        return {"embedding": self.estimator("manifold", "TSNE")(n_jobs=-1).fit_transform(x)}

    def grown(self, x: Any, y: Any) -> Any:
        return self.estimator("ensemble", "RandomForestClassifier")(TREES, n_jobs=-1).fit(x, y)

    def forest(self, x: Any, y: Any, queries: Any, _: Any) -> Answer:
        model = self.grown(x, y)
        return {"predicted": lambda: model.predict(queries)}

    def forest_predict(self, x: Any, y: Any, queries: Any, _: Any) -> Callable[[], Answer]:
        model = self.grown(x, y)
        return lambda: {"predicted": model.predict(queries)}


class Intelex(ScikitLearn):
    module = "sklearnex"
    hdbscan = linear_svc = None  # it has neither

    def estimator(self, family: str, name: str) -> Any:
        return super().estimator("preview." + family if name == "Lasso" else family, name)


class Faiss(Peer):
    module = "faiss"

    def kmeans(self, x: Any, _: Any) -> Answer:
        import faiss

        model = faiss.Kmeans(x.shape[1], CLUSTERS, niter=ROUNDS, max_points_per_centroid=len(x))
        model.train(x, init_centroids=x[:CLUSTERS].copy())
        return {"centers": model.centroids, "labels": model.assign(x)[1]}

    def knn(self, x: Any, _: Any) -> Answer:
        import faiss

        return {"indices": faiss.knn(x[: len(x) // 10], x, NEIGHBORS)[1]}


class FastHdbscan(Peer):
    module = "fast_hdbscan"

    def hdbscan(self, x: Any, _: Any) -> Answer:
        import fast_hdbscan

        # Unlike scikit-learn, it does not count a row among its own samples.
        model = fast_hdbscan.HDBSCAN(
            min_cluster_size=MIN_CLUSTER_SIZE, min_samples=MIN_CLUSTER_SIZE - 1
        )
        return {"labels": model.fit(x).labels_}


class UmapLearn(Peer):
    module = "umap"

    def umap(self, x: Any, _: Any) -> Answer:
        import umap

        warnings.simplefilter("ignore")  # of its next defaults, and of a graph in pieces
        return {"embedding": umap.UMAP().fit_transform(x)}


class OpenTsne(Peer):
    module = "openTSNE"

    def tsne(self, x: Any, _: Any) -> Answer:
        import openTSNE

        return {"embedding": np.asarray(openTSNE.TSNE(n_jobs=-1).fit(x))}


class LightGbm(Peer):
    """Its forest, which has a tree for each class."""

    module = "lightgbm"

    def forest(self, x: Any, y: Any, queries: Any, _: Any) -> Answer:
        import lightgbm

        model = lightgbm.LGBMClassifier(
            boosting_type="rf",
            n_estimators=TREES,
            num_leaves=1024,
            subsample=0.632,
            subsample_freq=1,
            feature_fraction_bynode=x.shape[1] ** -0.5,
            verbose=-1,
        ).fit(x, y)
        return {"predicted": lambda: model.predict(queries)}


def query_blocks(x: Any) -> list[Any]:
    queries, size = x[: len(x) // 10], max(BLOCK_DISTANCES // len(x), 1)
    return [queries[first : first + size] for first in range(0, len(queries), size)]


class Formulas(Peer):
    """What any library of arrays does with a product and a factorisation."""

    def pca(self, x: Any, _: Any) -> Answer:
        centred = x - x.mean(0)
        vectors = importlib.import_module(self.module).linalg.eigh(centred.T @ centred)[1]
        return {"scores": centred @ vectors[:, [-1 - i for i in range(COMPONENTS)]]}

    def ridge(self, x: Any, y: Any) -> Answer:
        means = x.mean(0)
        centred = x - means
        gram = centred.T @ centred + self.upload(np.eye(x.shape[1]))
        coef = importlib.import_module(self.module).linalg.solve(gram, centred.T @ y)
        return {"coef": coef, "intercept": y.mean() - means @ coef}


class NumPy(Formulas):
    module = "numpy"


class PyTorch(Formulas):
    module = "torch"

    def upload(self, x: np.ndarray) -> Any:
        import torch

        return torch.from_numpy(x).cuda()

    def download(self, value: Any) -> np.ndarray:
        return value.cpu().numpy()

    def wait(self) -> None:
        import torch

        torch.cuda.synchronize()

    def kmeans(self, x: Any, _: Any) -> Answer:
        def nearest(centers: Any) -> Any:
            return (centers * centers).sum(1).addmm(x, centers.T, alpha=-2).argmin(1)

        centers = x[:CLUSTERS]
        for _ in range(ROUNDS):
            labels = nearest(centers)
            sums = centers.new_zeros(centers.shape).index_add_(0, labels, x)
            centers = sums / labels.bincount(minlength=CLUSTERS).clamp(min=1)[:, None]
        return {"centers": centers, "labels": nearest(centers)}

    def knn(self, x: Any, _: Any) -> Answer:
        import torch

        lengths = (x * x).sum(1)
        scores = (lengths.addmm(block, x.T, alpha=-2) for block in query_blocks(x))
        return {"indices": torch.cat([s.topk(NEIGHBORS, largest=False).indices for s in scores])}


class CuPy(Formulas):
    module = "cupy"

    def upload(self, x: np.ndarray) -> Any:
        import cupy

        return cupy.asarray(x)

    def download(self, value: Any) -> np.ndarray:
        return value.get()

    def wait(self) -> None:
        import cupy

        cupy.cuda.Device().synchronize()

    def kmeans(self, x: Any, _: Any) -> Answer:
        import cupy

        def nearest(centers: Any) -> Any:
            return ((centers * centers).sum(1) / 2 - x @ centers.T).argmin(1)

        centers = x[:CLUSTERS]
        for _ in range(ROUNDS):
            members = (nearest(centers) == cupy.arange(CLUSTERS)[:, None]).astype(x.dtype)
            centers = members @ x / cupy.maximum(members.sum(1), 1)[:, None]
        return {"centers": centers, "labels": nearest(centers)}

    def knn(self, x: Any, _: Any) -> Answer:
        import cupy

        halves, found = (x * x).sum(1) / 2, []
        for block in query_blocks(x):
            scores, rows, columns = halves - block @ x.T, cupy.arange(len(block)), []
            for _ in range(NEIGHBORS):  # CuPy's argpartition sorts whole rows
                columns.append(scores.argmin(1))
                scores[rows, columns[-1]] = cupy.inf
            found.append(cupy.stack(columns, 1))
        return {"indices": cupy.concatenate(found)}


CPU_PEERS = {
    "scikit-learn": ScikitLearn,
    "intelex": Intelex,
    "faiss": Faiss,
    "numpy": NumPy,
    "fast_hdbscan": FastHdbscan,
    "umap-learn": UmapLearn,
    "openTSNE": OpenTsne,
    "lightgbm": LightGbm,
}
GPU_PEERS = {"pytorch": PyTorch, "cupy": CuPy}
