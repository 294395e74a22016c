"""From a table with text and gaps to the finite numbers that the learners take."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from scbounds.tables.column_types import ColumnTypes
from scbounds.tables.inputs import read_typed, show_columns
from scbounds.tables.table import Constants
from scbounds.utils.arrays import Floats


class TableEncoder(TransformerMixin, BaseEstimator):
    """Scale numbers, fill gaps and expand categories. Use it inside a `PilotPipeline`.

    A column in which the rows of `fit` hold no word is one of numbers, whatever its dtype. True is
    1 and False is 0. It is centred and divided by its standard deviation, and missing cells and
    later words get the median. Any other column becomes one 0/1 feature for each category
    seen in `fit`. Words are one category whatever their letter case, and codes such as AA and Aa
    are not. Missing is a category, and an unseen one is all 0. A column that is empty in `fit`
    is ignored, and gives one feature that is always 0.

    Attributes
    ----------
    columns_ : list of dict
        For each column its ``kind``, with ``centre``, ``scale`` and ``fill``, or ``categories``.
        The kind of an empty column is ``"unused"``.

    Examples
    --------
    >>> import pandas as pd
    >>> from scbounds import TableEncoder
    >>> table = pd.DataFrame({"age": [30, 50, None], "smoker": ["no", "Yes", "yes"]})
    >>> TableEncoder().fit_transform(table).tolist()
    [[-1.0, 1.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 1.0]]
    """

    _column_types: ColumnTypes
    columns_: Constants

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
        cells, column_types = read_typed(X, None)
        return self.adopt(column_types, cells.constants())

    def adopt(self, column_types: ColumnTypes, columns: Constants) -> Self:
        """Take these constants as the fitted ones."""
        self._column_types, self.columns_ = column_types, columns
        show_columns(self, column_types)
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
        return read_typed(X, self._column_types)[0].encode(self.columns_)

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
        known = getattr(self, "feature_names_in_", None)
        if input_features is None:
            input_features = map(self._column_types.name, range(self.n_features_in_))
        elif known is not None and not np.array_equal(known, input_features):
            raise ValueError("input_features is not equal to feature_names_in_.")
        elif len(input_features) != self.n_features_in_:
            raise ValueError(f"input_features should have length equal to {self.n_features_in_}.")
        names = []
        for name, column in zip(input_features, self.columns_, strict=True):
            names += [f"{name}:{c or 'missing'}" for c in column.get("categories", ())] or [name]
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
