"""Numbers as figures show them."""


def number(value: float | None, digits: int = 6) -> str:
    """None stands for NaN, which JSON cannot hold. Whole numbers may be labels, so they keep every digit."""
    if value is None:
        return "NaN"
    return str(int(value)) if abs(value) < 1e15 and value == int(value) else f"{value:.{digits}g}"


def amount(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.3g}"
