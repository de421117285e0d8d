"""Plain numpy and scikit-learn to check the pictures by. Nothing here calls the course's code."""

import numpy as np
from sklearn.linear_model import ElasticNet, Ridge
from sklearn.model_selection import KFold


def with_ones(features):
    return np.column_stack([np.ones(len(features)), features])


def arrays(data):
    return with_ones(data.features_train), data.y_train


def standardised(features, like):
    return with_ones((features - like.mean()) / like.std())


def folds(y):
    return list(KFold(5, shuffle=True, random_state=0).split(y))


def least_squares(X, y):
    return np.linalg.lstsq(X, y)[0]


def mse(X, y, beta):
    """Return the MSE of one β, or of each row of a path."""
    return np.mean((np.asarray(beta) @ X.T - y) ** 2, axis=-1)


def loss(X, y, beta, lam1, lam2):
    w = np.asarray(beta)[..., 1:]
    return len(y) / 2 * mse(X, y, beta) + np.sum(lam1 * np.abs(w) + lam2 / 2 * w**2, axis=-1)


def penalised(X, y, lam1, lam2):
    """Return the β of least `loss`."""
    model = Ridge(lam2, solver="svd")
    if lam1:
        alpha, share = (lam1 + lam2) / len(y), lam1 / (lam1 + lam2)
        model = ElasticNet(alpha, l1_ratio=share, tol=1e-12, max_iter=10**6, precompute=True)
    model.fit(X[:, 1:], y)
    return np.r_[model.intercept_, model.coef_]


def iterate(step, start, epochs):
    path = [np.array(start, dtype=float)]
    for _ in range(epochs):
        path.append(step(path[-1].copy()))
    return np.array(path)


def descend(X, y, eta, epochs):
    return iterate(lambda b: b - eta * 2 / len(y) * X.T @ (X @ b - y), np.zeros(len(X.T)), epochs)


def subgradient_path(X, y, lam1, lam2, eta, epochs, start):
    def step(beta):
        g = X.T @ (X @ beta - y) + np.r_[0, lam1 * np.sign(beta[1:]) + lam2 * beta[1:]]
        return beta - eta * g / np.linalg.norm(g)

    return iterate(step, start, epochs)
