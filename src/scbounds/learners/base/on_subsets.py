"""What the learners over seeded subsets share: any table, and two or more classes."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if

from scbounds.core.model import FittedModel
from scbounds.core.posterior import Proposal
from scbounds.core.subsets import Candidates
from scbounds.guarantees.hazards import check_fresh, check_rows
from scbounds.learners.base.estimator import Certifiable, refuse_others
from scbounds.learners.base.learner_options import SubsetOptions
from scbounds.learners.base.selection import best_voter
from scbounds.tables.hazards.checklist import HazardError
from scbounds.tables.hazards.statements import Statements
from scbounds.tables.labels import require_positive
from scbounds.tables.table import Table
from scbounds.utils.arrays import Floats, Labels
from scbounds.utils.warning import quiet


class SubsetClassifier(SubsetOptions, Certifiable):
    """A classifier whose voters are models fitted on random subsets of the rows."""

    __metadata_request__fit: ClassVar[dict[str, Any]] = {"groups": None}
    is_binary = False

    def has_own_models(self) -> bool:
        """Whether the voters are this package's own models, which take any table."""
        return True

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        *,
        independent: bool = False,
        keep: Sequence[str] = (),
        fresh: bool = False,
        **others: Any,
    ) -> Self:
        """Fit voters on random subsets, and test each on the other rows.

        Parameters
        ----------
        X : array-like or data frame of shape (rows, columns)
            Rows to which nothing has been fitted, not even a scaler.
        y : array-like of shape (rows,)
            Labels of any one type, with none missing.
        groups : array-like of shape (rows,) or (rows, columns), default=None
            Each row's subject. Voters then train on all rows of their subjects, and the guarantee
            is about one random row of a new subject. None says that the rows are independent.
        independent : bool, default=False
            As for `certify`. A fit with a target issues a guarantee, and so checks for hazards.
        keep : list of str, default=()
            As for `certify`.
        fresh : bool, default=False
            State that a frozen estimator was fitted and tuned on none of these rows.
        **others : none
            Refused, with the reason. In particular, rows take no weights.

        Returns
        -------
        self

        Raises
        ------
        ValueError
            If an option is out of range, or the learner cannot take these rows or labels. With a
            target, also if the rows show a hazard.
        """
        refuse_others(others)
        stated = Statements.of(independent, keep, fresh)
        model = self.fit_model(X, y, groups)._fitted.with_statements(stated)
        # The command line passes cells, which have been through the list of hazards.
        if model.target_bounds and not isinstance(X, Table):
            try:
                check_fresh(model)
                check_rows(model, X, y, groups)
            except HazardError as error:
                with quiet() as is_outermost:
                    if is_outermost:
                        del self._fitted
                        raise
                # A fold of a cross-validation may go on, but gives no guarantee.
                model = model.with_hazard(str(error))
        return self.adopt(model)

    @available_if(lambda self: self.has_one_voter())
    def decision_function(self, X: ArrayLike, *, on_drift: str = "raise") -> Floats:
        """The chosen voter's scores, which grow with the evidence for a class.

        A wrapper that calibrates them or moves their threshold makes another classifier, which the
        certificate does not cover.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows,) for the second of two classes, or else (rows, classes)
        """
        return self.ask(X, on_drift, lambda model, rows: model.vote.scores(rows))

    @available_if(lambda self: self.has_shares())
    def predict_proba(self, X: ArrayLike, *, on_drift: str = "raise") -> Floats:
        """The class shares of the chosen voter's model, or each class's share of a vote.

        They are not calibrated, and no certificate says that they are. They ignore `miss_cost`.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            The columns of `fit`, in the same units.
        on_drift : {"raise", "ignore"}, default="raise"
            Whether to stop at rows that are far from the training rows.

        Returns
        -------
        ndarray of shape (rows, classes)
        """
        return self.ask(X, on_drift, FittedModel.shares)

    def has_one_voter(self) -> bool:
        """Whether one voter is chosen, so that the model has its scores."""
        return True

    def has_shares(self) -> bool:
        """Whether the model has `predict_proba`."""
        return True

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = self.has_own_models()
        return tags

    def check_classes(self, classes: Labels) -> None:
        if self.positive is None and self.needs_positive_class():
            require_positive(classes.tolist(), f"positive={classes.tolist()[0]!r}")

    def needs_positive_class(self) -> bool:
        """Whether an option depends on which class is the positive one."""
        return self.miss_cost != 1

    def propose(self, offer: Candidates) -> Proposal:
        return [(best_voter(offer.mistakes(), offer.y, offer.costs), 1.0)]
