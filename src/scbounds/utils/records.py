"""Values in the form that JSON gives them."""

import json
from typing import Any

import msgspec

Record = dict[str, Any]


def as_builtins(value: Any) -> Any:
    """The value as dictionaries, sequences, texts and numbers."""
    return msgspec.to_builtins(value, enc_hook=lambda array: array.tolist())


def plain(value: Any) -> Any:
    """The value as JSON would give it back."""
    return json.loads(json.dumps(as_builtins(value), allow_nan=False))
