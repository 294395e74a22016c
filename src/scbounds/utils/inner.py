"""Short steps that compiled loops call very often."""

from typing import cast

import numba

from scbounds.utils.compiled import Loop


def inner(function: Loop) -> Loop:
    """Compile a step that makes no array, and that only compiled loops can call.

    Numba then keeps no count of references to its arrays, which is most of a short step's time.
    """
    only_for_loops = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Loop, numba.njit(_nrt=False, **only_for_loops)(function))
