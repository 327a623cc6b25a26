"""Figures as the pages and the report write them."""

VERDICTS = {"right": "Judged right", "wrong": "Judged wrong", "unsure": "Cannot tell"}


def minutes(seconds: float) -> str:
    """As m:ss, or h:mm:ss from an hour."""
    whole = round(abs(seconds))
    sign, (hours, rest) = "\N{MINUS SIGN}" * (seconds < 0 < whole), divmod(whole, 3600)
    return f"{sign}{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{sign}{rest // 60}:{rest % 60:02}"


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    whole = round(100 * share)
    return f"{min(max(whole, 1), 99) if 0 < share < 1 else whole}%"


def age_in_words(years: float) -> str:
    count, unit = (round(years * 12), "month") if years < 2 else (int(years), "year")
    return f"{count} {unit}{'s' * (count != 1)}" if count else "Under a month"
