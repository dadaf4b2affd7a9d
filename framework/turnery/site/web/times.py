"""Moments on pages. The server writes them in UTC, and static/js/times.js in the reader's zone."""

import time
from datetime import UTC, datetime, timedelta

from babel.dates import format_date, format_time, format_timedelta
from markupsafe import Markup

from turnery.engine.text import _
from turnery.site.accounts.identity import current_language, translate


def date(moment: float, tag: str = "time") -> Markup:
    """The day. Inside an SVG's text, the tag must be `tspan`."""
    day = format_date(datetime.fromtimestamp(moment, UTC), locale=current_language())
    return _element(moment, "date", day, tag)


def date_and_time(moment: float) -> Markup:
    return _element(moment, "datetime", in_utc(moment, current_language()))


def relative(moment: float) -> Markup:
    """As in "3 hours ago" or "in 2 days". The page keeps it true, and its title has the time."""
    seconds = moment - time.time()
    if -60 < seconds <= 0:
        return _element(moment, "relative", translate(_("just now")))
    delta, language = timedelta(seconds=seconds), current_language()
    text = format_timedelta(delta, threshold=1, add_direction=True, locale=language)
    return _element(moment, "relative", text)


def in_utc(moment: float, language: str) -> str:
    """Plain text that names its zone, for where no script runs."""
    utc = datetime.fromtimestamp(moment, UTC)
    return f"{format_date(utc, locale=language)}, {format_time(utc, 'short', locale=language)} UTC"


def _element(moment: float, kind: str, text: str, tag: str = "time") -> Markup:
    instant = datetime.fromtimestamp(moment, UTC).isoformat(timespec="seconds")
    return Markup('<{0} datetime="{1}" data-time="{2}">{3}</{0}>').format(tag, instant, kind, text)
