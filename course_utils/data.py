"""The bundled data sets, each split once into training rows and test rows."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .inputs import Array, numbers

if TYPE_CHECKING:
    from pandas import DataFrame

# Made-up flats, for lesson 7. The rent is 330 + 9.5·area − 22·km + 0.8·(built − 1975), plus 45 for
# a balcony, a sum for the district and noise of spread 70. The deposit is about three rents.
EXAMPLE_TABLE = Path(__file__).with_name("flats.csv")


@dataclass(frozen=True, repr=False)
class Dataset:
    """Named, unscaled features and their targets. `target` is the name of what y measures."""

    features_train: "DataFrame"
    features_test: "DataFrame"
    y_train: Array
    y_test: Array
    target: str
    # A user's table brings its own folds, as scikit-learn's cv= takes them.
    folds: list[tuple[NDArray, NDArray]] | None = field(default=None, kw_only=True)

    def __repr__(self) -> str:
        rows, columns = self.features_train.shape
        return (
            f"{rows} training rows, {len(self.y_test)} test rows, "
            f"{columns} feature{'s' * (columns != 1)}; target: {self.target}"
        )


def diabetes_bmi() -> Dataset:
    """Body mass index against disease progression. The first 342 rows train, the last 100 test."""
    return _load("diabetes", "progression", ["bmi"], test_size=100, shuffle=False)


def diabetes() -> Dataset:
    """All ten diabetes features, as scikit-learn ships them: 309 training rows, 133 test rows."""
    return _load("diabetes", "progression", test_size=0.3, random_state=42)


def breast_cancer() -> Dataset:
    """Thirty measurements of a tumour; y is 1 for benign. 398 training rows, 171 test rows."""
    return _load("breast_cancer", "benign", test_size=0.3, random_state=42)


def add_bias(features: ArrayLike) -> Array:
    """Return the design matrix: a column of ones, then `features`, of shape (m,) or (m, n)."""
    features = numbers("features", features)
    if features.ndim not in (1, 2):
        raise ValueError(f"features must have shape (m,) or (m, n), not {features.shape}.")
    return np.column_stack([np.ones(len(features)), features])


def standardise(data: Dataset) -> tuple[Array, Array]:
    """Return X and X_test, scaled as the training rows say (ddof=1).

    Each category of a text column gets a 0/1 column, as in `pd.get_dummies`. A missing value
    becomes zero, which is the mean. So does a column that is constant on the training rows.
    """
    import pandas as pd

    train = pd.get_dummies(data.features_train, dtype=float).astype(float)
    test = pd.get_dummies(data.features_test, dtype=float).astype(float)
    test = test.reindex(columns=train.columns, fill_value=0)
    spread = train.std().where(train.max() > train.min())  # NaN for a constant column
    X, X_test = (((rows - train.mean()) / spread).fillna(0) for rows in (train, test))
    return add_bias(X), add_bias(X_test)


def _load(name: str, target: str, columns: list[str] | None = None, **how: float) -> Dataset:
    """Split one of scikit-learn's data sets, as `how` tells its `train_test_split`."""
    from sklearn import datasets, model_selection

    features, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    features = features[columns] if columns else features
    train, test, y, y_test = model_selection.train_test_split(features, y.to_numpy(float), **how)
    return Dataset(train, test, y, y_test, target)
