"""Numbers as the reader's language writes them."""

from babel.numbers import format_decimal, format_percent

from turnery.site.accounts.identity import current_language


def number(value: float) -> str:
    if abs(value) >= 1e15:
        return f"{value:.3g}"
    digits = 2 if abs(value) < 10 else 1
    rounded = round(value, digits) or 0  # never "-0"
    return format_decimal(rounded, locale=current_language()).replace("-", "−")


def signed(value: float) -> str:
    return number(value) if value < 0 else f"+{number(value)}"


def share(value: float) -> str:
    return format_percent(value, locale=current_language())


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
