"""What a user states about the rows, where a hazard would otherwise stop the run."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from scbounds.tables.cells import listed


@dataclass(frozen=True)
class Statements:
    """A user's statements, which the model file stores and the certificate's conditions show."""

    independent: bool = False
    # The names of columns that are known before the label is, and do not come from it.
    keep: tuple[str, ...] = ()
    # Whether the model was fitted on other rows than those that test it.
    fresh: bool = False

    @classmethod
    def of(
        cls, independent: bool = False, keep: str | Iterable[str] = (), fresh: bool = False
    ) -> Self:
        """From a user's arguments."""
        if not (isinstance(independent, bool) and isinstance(fresh, bool)):
            raise TypeError("independent and fresh must be True or False.")
        names = [keep] if isinstance(keep, str) else map(str, keep)
        return cls(independent, tuple(dict.fromkeys(names)), fresh)

    def __or__(self, other: "Statements") -> Self:
        independent = self.independent or other.independent
        return self.of(independent, self.keep + other.keep, self.fresh or other.fresh)

    def sentences(self) -> list[str]:
        stated = []
        if self.independent:
            stated.append("the rows are independent, whatever repeats among them")
        if self.keep:
            stated.append(
                f"{listed(self.keep, 40)} will be known for new cases, and will say as much about "
                "their labels as here"
            )
        if self.fresh:
            stated.append("the model was fitted and tuned on none of these rows")
        return [f"The user stated that {each}." for each in stated]
