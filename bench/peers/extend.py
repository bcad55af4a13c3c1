"""Peers of the out-of-sample extensions."""

import numpy as np
from scipy.optimize import minimize


def product(data):
    """Least squares as one sparse product; the matrix and the projection are ready."""
    x = data.matrix("x")
    edges = data.graph(columns=len(x))
    projection = x @ np.linalg.inv(x.T @ x)
    if not data.has("degrees"):
        return lambda: {"positions": edges @ projection}
    projection /= np.sqrt(data.floats("degrees"))[:, None]
    ones = np.ones(len(x))

    def call():
        positions = edges @ projection
        positions *= (1 / np.sqrt(edges @ ones))[:, None]
        return {"positions": positions}

    return call


def slsqp(data):
    """The constrained likelihood, with exact derivatives and well-scaled variables."""
    x, epsilon = data.matrix("x"), data.number("epsilon")
    rows = data.graph(columns=len(x)).toarray() > 0
    lengths = np.linalg.norm(x, axis=0)
    basis = x / lengths
    norms = np.linalg.norm(basis, axis=1)
    kept = norms >= 1e-6 * norms.max()
    basis, rows, norms = basis[kept], rows[:, kept], norms[kept]
    normals = np.vstack([basis / norms[:, None], -basis / norms[:, None]])
    bounds = np.concatenate([epsilon / norms, (epsilon - 1) / norms])
    constraint = {"type": "ineq", "fun": lambda z: normals @ z - bounds, "jac": lambda z: normals}
    leading = np.eye(x.shape[1])[0] / basis[:, 0].sum()

    def place(edges):
        sign, offset = np.where(edges, 1.0, -1.0), np.where(edges, 0.0, 1.0)

        def loss(z):
            factors = np.maximum(offset + sign * (basis @ z), epsilon / 2)
            return -np.log(factors).sum(), -(sign / factors) @ basis

        start = edges @ basis
        if (normals @ start < bounds).any():
            start = leading * max(edges.sum(), 1)
        options = {"ftol": 1e-7, "maxiter": 500}
        return minimize(loss, start, jac=True, method="SLSQP", constraints=constraint, options=options).x

    scale = data.floats("signs") / lengths
    return lambda: {"positions": np.array([place(edges) for edges in rows]) * scale}
