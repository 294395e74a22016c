"""Names for the arrays that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
# Labels as the paper has them: −1 or +1.
Signs = NDArray[np.int8]
# Labels as the user has them.
Labels = NDArray[Any]


def signs_of(y: NDArray[Any]) -> Signs:
    """The first class as −1 and the second as +1. Further classes stay 2, 3 and so on."""
    return np.where(y > 0, y, -1).astype(np.int8)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that cannot be written to, even by resetting its flags."""
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)
