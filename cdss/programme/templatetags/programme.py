from django import template

from cdss.programme import words

register = template.Library()
NONE = "\N{EN DASH}"


@register.filter
def minutes(seconds: float | None) -> str:
    return NONE if seconds is None else words.minutes(seconds)


@register.filter
def percent(share: float | None) -> str:
    return NONE if share is None else words.percent(share)


@register.filter
def age(years: float | None) -> str:
    return NONE if years is None else words.age_in_words(years)
