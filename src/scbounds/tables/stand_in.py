"""The estimator that scikit-learn is shown when it checks a user's X."""

from sklearn.base import BaseEstimator


class Model(BaseEstimator):
    """A stand-in against which scikit-learn checks columns. Its messages name this class."""
