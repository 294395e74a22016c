"""The errors that name a fault in what a user gave, as opposed to a bug."""


class DataError(ValueError):
    """A table or data set cannot be used. The message names the cause and the way out."""


class UnsuitableSampleError(ValueError):
    """A learner declines these rows. The workflow records the refusal and goes on."""


class OtherRowsError(ValueError):
    """These are not the rows that a model was fitted on, or not in their order."""

    def __init__(self, message: str, reordered: bool = False) -> None:
        super().__init__(message)
        self.reordered = reordered


class ForeignModelError(TypeError, ValueError):
    """The model is not from this package. Programs catch it as either of its bases."""


class ModelFileError(ValueError):
    """The file is no model file that this version reads."""


class InconsistentModelError(ModelFileError):
    """The file has the right form, and the field `where` contradicts the others."""

    def __init__(self, where: str, what: str, path: object = None) -> None:
        super().__init__(where, what, path)
        self.where, self.what, self.path = where, what, path

    def __str__(self) -> str:
        finding = f"{self.where} {self.what}."
        return finding if self.path is None else f"{self.path}: {finding}"


# What Python and NumPy raise on values of the wrong type, length or range.
BAD_VALUE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
