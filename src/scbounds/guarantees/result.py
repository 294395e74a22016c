"""What the documented result types share: each is read through its guarantees."""

from abc import ABC, abstractmethod

from scbounds.guarantees.guarantee import Guarantee
from scbounds.guarantees.wording import Scope, printed
from scbounds.tables.hazards.statements import Statements


class Result(ABC):
    """Bounds under the attribute names that users know, with the counts behind them."""

    per_subject: bool
    stated: Statements

    @abstractmethod
    def guarantees(self) -> list[Guarantee]: ...

    def _details(self) -> str:
        return ""

    def __str__(self) -> str:
        scope = Scope(self.per_subject, stated=self.stated)
        return printed(self.guarantees(), scope, self._details())
