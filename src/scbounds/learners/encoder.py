"""From a table with text and gaps to the finite numbers that the learners take."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from scbounds.support.arrays import Floats
from scbounds.tables.encoding import Cells, column_kinds


class TableEncoder(TransformerMixin, BaseEstimator):
    """Scale numbers, fill gaps and expand categories. Use it inside a `PilotPipeline`.

    A column of numbers is centred and divided by its standard deviation, and its
    missing cells get the median. Any other column becomes one 0/1 feature for each category
    seen in `fit`, whatever its letter case. Missing is a category, and an unseen one is all 0.

    Attributes
    ----------
    columns_ : list of dict
        For each column its ``kind``, with ``centre``, ``scale`` and ``fill``, or ``categories``.

    Examples
    --------
    >>> table = pd.DataFrame({"age": [30, 50, None], "smoker": ["no", "Yes", "yes"]})
    >>> TableEncoder().fit_transform(table).tolist()
    [[-1.0, 1.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 1.0]]
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the constants from these rows. Labels are not read.

        Parameters
        ----------
        X : table of shape (rows, columns)
            Numbers, text and missing cells.
        y : any, default=None
            Ignored.

        Returns
        -------
        self

        Raises
        ------
        ValueError
            If a column holds dates, or mixes numbers with text.
        """
        table = self._frame(X, reset=True)
        self.columns_ = Cells.parse(table, column_kinds(table)).constants()
        return self

    def transform(self, X: Any) -> Floats:
        """Encode each row on its own.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.

        Returns
        -------
        ndarray of shape (rows, features)
        """
        check_is_fitted(self)
        kinds = [column["kind"] for column in self.columns_]
        return Cells.parse(self._frame(X, reset=False), kinds).encode(self.columns_)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """A numeric column keeps its name, and a category is ``column:category``.

        Parameters
        ----------
        input_features : list of str, default=None
            The columns' names. None takes those of `fit`.

        Returns
        -------
        ndarray of str
        """
        check_is_fitted(self)
        if input_features is None:
            numbered = [f"x{c}" for c in range(self.n_features_in_)]
            input_features = getattr(self, "feature_names_in_", numbered)
        names = []
        for name, column in zip(input_features, self.columns_, strict=True):
            names += [f"{name}:{c or 'missing'}" for c in column.get("categories", ())] or [name]
        return np.array(names, dtype=object)

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)
        return validate_data(self, table, reset=reset, skip_check_array=True)
