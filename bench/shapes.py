"""The workloads again on other data, named as in kmeans:wide. The target is to be ahead."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

import dist_workloads
import learn_workloads
import raster_workloads
import series_workloads
from harness import Arrays, Workload, within
from learn_workloads import SKLEARN, blobs, no_higher, sparse_line
from series_workloads import walks

F32, F64 = np.float32, np.float64


def changed(data: Arrays, change: Callable[[np.ndarray], np.ndarray], names: str = "x") -> Arrays:
    return {name: change(part) if name in names.split() else part for name, part in data.items()}


def as_type(data: Arrays, dtype: type, names: str = "x") -> Arrays:
    return changed(data, lambda part: part.astype(dtype), names)


def skewed(data: Arrays, names: str = "x") -> Arrays:
    """Log-normal columns."""
    return changed(data, np.exp, names)


def duplicated(data: Arrays, distinct: int = 1000) -> Arrays:
    return {name: part[np.arange(len(part)) % distinct] for name, part in data.items()}


def correlated(data: Arrays) -> Arrays:
    return changed(data, lambda x: x + 2 * x[:, :1])


def held_out(data: Arrays) -> Arrays:
    """A third of the rows are for the test."""
    x, y, cut = data["x"], data["y"], len(data["x"]) * 2 // 3
    return {"x": x[:cut], "y": y[:cut], "queries": x[cut:], "truth": y[cut:]}


def covariance_of(rows: int, columns: int) -> Arrays:
    rng = np.random.default_rng(0)
    root = rng.normal(size=(columns, 2 * columns))
    return {"x": rng.normal(size=(rows, columns)), "y": root @ root.T}


def hinge_objective(data: Arrays, fit: Arrays) -> float:
    signs = np.where(data["y"][:, None] == np.arange(len(fit["coef"])), 1, -1)
    shortfalls = np.maximum(1 - signs * (data["x"] @ fit["coef"].T + fit["intercept"]), 0)
    return (shortfalls**2).sum() + ((fit["coef"] ** 2).sum() + (fit["intercept"] ** 2).sum()) / 2


MAKERS: dict[str, Callable[[], Arrays]] = {
    "kmeans:wide": lambda: blobs(5000, 2000, 64, 0.1),
    "kmeans:narrow": lambda: blobs(300_000, 2, 64, 3),
    "kmeans:tiny": lambda: blobs(300, 4, 64, 3),
    "kmeans:f64": lambda: blobs(100_000, 32, 64, 0.5, F64),
    "kmeans:skewed": lambda: skewed(blobs(100_000, 32, 64, 0.5)),
    "kmeans:duplicated": lambda: duplicated(blobs(100_000, 32, 64, 0.5)),
    "knn:wide": lambda: blobs(8000, 2000, 10, 0.5),
    "knn:narrow": lambda: blobs(200_000, 3, 10, 3),
    "knn:tiny": lambda: blobs(200, 4, 3, 3),
    "knn:f64": lambda: blobs(30_000, 64, 10, 0.5, F64),
    "knn:skewed": lambda: skewed(blobs(30_000, 64, 10, 1)),
    "knn:duplicated": lambda: duplicated(blobs(30_000, 64, 10, 0.5), 30),
    "pca:wide": lambda: blobs(1000, 10_000, 17, 3),
    "pca:tiny": lambda: blobs(150, 20, 20, 3),
    "pca:f64": lambda: blobs(50_000, 256, 20, 3, F64),
    "ridge:wide": lambda: sparse_line(1000, 10_000),
    "ridge:tiny": lambda: sparse_line(100, 5),
    "ridge:f32": lambda: as_type(sparse_line(200_000, 128), F32, "x y"),
    "lasso:wide": lambda: changed(sparse_line(500, 5000), lambda y: y / 100, "y"),
    "lasso:tiny": lambda: sparse_line(100, 10),
    "lasso:f32": lambda: as_type(sparse_line(30_000, 500), F32, "x y"),
    "lasso:correlated": lambda: correlated(sparse_line(5000, 200)),
    "logistic:wide": lambda: blobs(1000, 5000, 5, 0.05, F64),
    "logistic:tiny": lambda: blobs(150, 4, 3, 1, F64),
    "logistic:f32": lambda: blobs(50_000, 100, 5, 0.2),
    "logistic:skewed": lambda: skewed(blobs(20_000, 100, 5, 0.2, F64)),
    "svc:wide": lambda: blobs(1500, 2000, 2, 0.03),
    "svc:tiny": lambda: blobs(150, 4, 2, 0.5),
    "svc:f64": lambda: blobs(5000, 32, 2, 0.25, F64),
    "svc:duplicated": lambda: duplicated(blobs(5000, 32, 2, 0.25), 500),
    "dbscan:wide": lambda: changed(blobs(10_000, 64, 20, 3), lambda x: x / 32),
    "dbscan:tiny": lambda: changed(blobs(200, 2, 3, 10), lambda x: x / 3),
    "dbscan:f64": lambda: blobs(30_000, 3, 3, 10, F64),
    "dbscan:duplicated": lambda: duplicated(blobs(30_000, 3, 20, 10), 100),
    "hdbscan:wide": lambda: blobs(4000, 64, 10, 3, F64),
    "hdbscan:tiny": lambda: blobs(200, 2, 3, 10, F64),
    "hdbscan:duplicated": lambda: duplicated(blobs(10_000, 8, 20, 3, F64)),
    "tsne:tiny": lambda: blobs(300, 10, 3, 3),
    "umap:tiny": lambda: blobs(300, 10, 3, 3),
    "forest:wide": lambda: held_out(blobs(3000, 2000, 5, 0.3)),
    "forest:tiny": lambda: held_out(blobs(225, 4, 3, 5)),
    "forest:skewed": lambda: held_out(skewed(blobs(30_000, 32, 5, 0.4))),
    "forest:duplicated": lambda: held_out(duplicated(blobs(30_000, 32, 5, 0.4))),
    "dtw:short": lambda: {"x": walks(300, 24), "y": walks(300, 24, seed=1)},
    "dtw:one_pair": lambda: {"x": walks(1, 5000)[:1], "y": walks(1, 5000, seed=1)[:1]},
    "minirocket:short": lambda: {"x": walks(2000, 24)},
    "matrix_profile:tiny": lambda: {"x": walks(1, 2000)[0, 0]},
    "points:f64": lambda: as_type(raster_workloads.cloud(0.1), F64, "x y"),
    "points:tiny": lambda: raster_workloads.cloud(1e-5),
    "points:skewed": lambda: changed(raster_workloads.cloud(0.1), lambda x: x / 1000, "x y"),
    "lines:jagged": lambda: changed(raster_workloads.walks(0.05), lambda y: y % 1, "y"),
    "quadmesh:zoomed": lambda: raster_workloads.warped_sheet(1 / 64),
    "even_mesh:zoomed": lambda: raster_workloads.image(1 / 64),
    "resample:zoomed": lambda: raster_workloads.image(1 / 64),
    "trimesh:zoomed": lambda: raster_workloads.triangles(0.01),
    "normal_cdf:f32": lambda: as_type(dist_workloads.normal(2e6), F32),
    "normal_cdf:tiny": lambda: dist_workloads.normal(1000),
    "gamma_sample:tiny": lambda: dist_workloads.normal(1000),
    "mvnormal_logpdf:wide": lambda: covariance_of(2000, 500),
}

USUAL = (
    learn_workloads.WORKLOADS
    | series_workloads.WORKLOADS
    | raster_workloads.WORKLOADS
    | dist_workloads.WORKLOADS
)

WORKLOADS = {
    name: replace(USUAL[name.partition(":")[0]], target=1, make=lambda _, make=make: make())
    for name, make in MAKERS.items()
}

WORKLOADS["linear_svc:wide"] = Workload(
    1, SKLEARN, lambda _: blobs(1000, 5000, 5, 0.05, F64), no_higher(hinge_objective)
)

# The usual checks of these two are finer than f32 can be.
for narrow in ("ridge:f32", "lasso:f32"):
    WORKLOADS[narrow] = replace(WORKLOADS[narrow], flaw=within(1e-4, "coef"))
