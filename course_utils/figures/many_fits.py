"""Least squares, the lasso and ridge, cross-validated on many small samples at once."""

import numpy as np
from numpy.typing import NDArray

from ..inputs import Array


def three_fits(X: Array, y: Array, unit1: float = 1, unit2: float = 1) -> Array:
    """Return β for least squares, and for the lasso and ridge with λ chosen by five folds.

    X has shape (draws, m, columns), and the result (3, draws, columns). One at a time, these
    thousands of tiny fits would take seconds, so all draws and rounds are solved side by side.
    λ₁ and λ₂ count in the units of `Scaled.unit`.
    """
    fold = np.arange(y.shape[1]) % 5
    fitted = [fold != held for held in range(6)]  # the sixth round holds nothing out: the refit
    centre = np.array([X[:, rows, 1:].mean(axis=1) for rows in fitted])
    level = np.array([y[:, rows].mean(axis=1) for rows in fitted])
    centred = [X[:, rows, 1:] - mean[:, None] for rows, mean in zip(fitted, centre, strict=True)]
    gram = np.array([Z.mT @ Z for Z in centred])
    pulls = np.array([Z.mT @ y[:, rows, None] for Z, rows in zip(centred, fitted, strict=True)])

    def with_intercept(w: Array) -> Array:
        return np.concatenate([(level - np.sum(centre * w, axis=-1))[..., None], w], axis=-1)

    def choose(candidates: Array) -> Array:
        betas = with_intercept(candidates)  # shape (λs, rounds, draws, columns)
        errors = np.zeros((len(betas), len(X)))
        for held in range(5):
            predictions = np.einsum("drc,ldc->ldr", X[:, fold == held], betas[:, held])
            errors += np.mean((predictions - y[:, fold == held]) ** 2, axis=-1)
        return betas[errors.argmin(axis=0), -1, np.arange(len(X))]

    # A few rows may not tell all features apart. A trace of ridge makes each lasso's answer unique.
    ridge = unit2 * np.eye(gram.shape[-1])
    lassos = _many_lassos(gram + 1e-10 * ridge, pulls[..., 0], unit1 * np.geomspace(100, 1, 9))
    ridges = [np.linalg.solve(gram + lam * ridge, pulls) for lam in np.geomspace(1, 0.001, 10)]
    plain = with_intercept((np.linalg.pinv(gram, 1e-12, hermitian=True) @ pulls)[..., 0])[-1]
    return np.array([plain, choose(lassos), choose(np.array(ridges)[..., 0])])


def _many_lassos(gram: Array, pulls: Array, lams: Array) -> Array:
    """Solve a stack of lassos exactly at each λ, given XᵀX (invertible) and Xᵀy for centred X.

    If the coefficients' signs are known, one linear solve gives their values. So guess the signs,
    and mend the first that breaks the rules of the tug of war, until none does.
    """
    shape, n = pulls.shape, pulls.shape[-1]
    gram, pulls = gram.reshape(-1, n, n), pulls.reshape(-1, n)
    signs, found = np.zeros(pulls.shape), np.zeros((len(lams), *pulls.shape))
    for lam, answers in zip(lams, found, strict=True):
        left: NDArray = np.arange(len(pulls))
        while left.size:
            G, on = gram[left], signs[left] != 0
            matrix = np.where(on[:, :, None] & on[:, None, :], G, np.eye(n))
            w = np.linalg.solve(matrix, np.where(on, pulls[left] - lam * signs[left], 0)[..., None])
            answers[left] = w[..., 0]
            pull = pulls[left] - (G @ w)[..., 0]
            freed = np.abs(pull) > lam * (1 + 1e-6)  # without a margin, a tie could flip for ever
            wrong = np.where(on, answers[left] * signs[left] < 0, freed)
            mended = np.where(on, 0, np.sign(pull))
            unsolved = np.flatnonzero(wrong.any(axis=1))
            first = wrong[unsolved].argmax(axis=1)
            left = left[unsolved]
            signs[left, first] = mended[unsolved, first]
    return found.reshape(len(lams), *shape)
