"""Extension: the classifier with the smallest certificate that this package can give."""

from scbounds.learners.menu.options import MenuOptions
from scbounds.plugin import SubsetClassifier


class CertifiedClassifier(MenuOptions, SubsetClassifier):
    """The best of a fixed list of models, with nothing to tune. An extension.

    Kernel machines, and blends of them with trees, are fitted on random subsets of the rows. The
    one with the least binomial tail bound on its other rows is kept, and the bound pays for that
    choice. X may hold text and missing cells, and needs no scaling. A voter takes a column as
    numbers if its own rows hold no word in it, whatever the dtype. So write codes as words, as in
    "ward 3".

    Parameters
    ----------
    miss_cost : float, default=1.0
        For two classes, what missing a positive row costs against 1 for a false
        alarm. It sets the models' thresholds, so fix it beforehand. See `certify_rates`.
    positive : label or None, default=None
        The class whose errors are misses. None needs labels that show it, such as 0 and 1.
    n_jobs : int or None, default=None
        Threads; −1 is one for each core. The model does not depend on it.
    random_state : int or None, default=None
        None draws a fresh seed. It is not a parameter to tune.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    seed_ : int
        The seed that was used.
    compression_indices_ : list of ndarray
        For each voter the rows that define it, as positions in the X that `fit` got.
    voter_weights_ : ndarray
        The posterior Q: each voter's weight.

    References
    ----------
    The manual's page of proofs has the proof.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> from scbounds import CertifiedClassifier, certify
    >>> X, y = load_breast_cancer(return_X_y=True)
    >>> model = CertifiedClassifier(random_state=0).fit(X, y)
    >>> certify(model, X, y).upper < 0.08
    True
    """
