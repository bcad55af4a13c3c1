"""Connected components."""

from scipy.sparse import csgraph


def weak(data):
    graph = data.graph()
    return lambda: {"labels": csgraph.connected_components(graph, connection="weak")[1]}


def strong(data):
    graph = data.graph()
    return lambda: {"labels": csgraph.connected_components(graph, connection="strong")[1]}
