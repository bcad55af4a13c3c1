"""Exact nearest neighbours. Each point finds itself too, at distance 0."""

from scipy.spatial import cKDTree
from sklearn.neighbors import NearestNeighbors


def ckdtree(data):
    points, k = data.matrix("points"), data.count("k")
    workers = -1 if len(points) >= 1000 else 1

    def call():
        # Midpoint splits build faster, and queries in tree order stay in cache.
        tree = cKDTree(points, balanced_tree=False)
        distances, _ = tree.query(points[tree.indices], k + 1, workers=workers)
        return lambda: {"sums": distances.sum(axis=1)[tree.indices.argsort()]}

    return call


def brute(data):
    points, k = data.matrix("points"), data.count("k")

    def call():
        distances, _ = NearestNeighbors(n_neighbors=k + 1, algorithm="brute").fit(points).kneighbors(points)
        return lambda: {"sums": distances[:, 1:].sum(axis=1)}

    return call
