"""Percentages that are never rounded in a guarantee's favour."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal


def confidence_level(delta: float) -> str:
    """Rounded down, so that it never says 100%."""
    doubt = (100 * Decimal(repr(delta))).quantize(Decimal("1e-12"), ROUND_CEILING)
    return f"{(100 - doubt).normalize():f}%"


def up(rate: float) -> str:
    return _percent(rate, ROUND_CEILING)


def down(rate: float) -> str:
    return _percent(rate, ROUND_FLOOR)


def _percent(rate: float, rounding: str) -> str:
    # By way of its shortest spelling, so that a target of 0.1 prints as 10.00%.
    return f"{(100 * Decimal(repr(float(rate)))).quantize(Decimal('0.01'), rounding)}%"
