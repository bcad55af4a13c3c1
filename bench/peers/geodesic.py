"""Shortest paths from many sources, on a symmetric matrix of lengths."""

import networkit as nk
import numpy as np
from scipy import sparse
from scipy.sparse import csgraph


def scipy(data):
    graph, sources = data.graph(), data.ints("sources")
    # The matrix is symmetric already, so the directed search reads each edge once.
    return lambda: {"distances": csgraph.dijkstra(graph, directed=True, indices=sources)}


def networkit(data):
    edges, sources = sparse.triu(data.graph(), 1, "coo"), data.ints("sources").tolist()
    graph = nk.Graph(edges.shape[0], weighted=True)
    graph.addEdges((edges.data, (edges.row.astype(np.uint64), edges.col.astype(np.uint64))))

    def call():
        search = nk.distance.SPSP(graph, sources)
        search.run()

        def answer():
            distances = search.getDistances(asarray=True)
            return {"distances": np.where(distances > 1e308, np.inf, distances)}

        return answer

    return call
