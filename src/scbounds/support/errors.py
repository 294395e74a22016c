"""The one error that the data layer raises for a bad name, file or source."""


class DataError(ValueError):
    """A data set cannot be had. The message names the set, the cause and the way out."""
