"""What can be wrong with a model file."""


class ModelFileError(ValueError):
    """The file is no model file that this version reads."""


class InconsistentModelError(ModelFileError):
    """The file has the right form, and its parts contradict each other."""
