"""Isomap from points to coordinates."""

from sklearn.manifold import Isomap


def sklearn(data):
    points = data.matrix("points")
    jobs = -1 if len(points) >= 1000 else 1
    isomap = Isomap(n_neighbors=data.count("k"), n_components=data.count("axes"), n_jobs=jobs)
    return lambda: {"coords": isomap.fit_transform(points)}
