"""Moments are shown in the reader's own time."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    ("zone", "locale", "day"),
    [
        ("Pacific/Honolulu", "en-US", "Mar 1, 2024"),
        ("Europe/London", "en-GB", "2 Mar 2024"),
        ("America/Toronto", "fr-CA", "1 mars 2024"),
    ],
)
def test_a_date_is_the_readers_on_their_first_page(served, new_page, zone, locale, day):
    user, moment = served.guest("Ann").user, datetime(2024, 3, 2, 3, tzinfo=UTC).timestamp()
    served.sql("UPDATE users SET created_at = :at WHERE id = :user", at=moment, user=user)
    page = new_page(timezone_id=zone, locale=locale)
    page.goto(f"{served.url}/players/{user}")
    expect(page.locator("main time").first).to_have_text(day)


def test_a_deadline_that_arrives_later_is_local_and_stays_true(served, new_page):
    page = new_page(timezone_id="Pacific/Honolulu", locale="en-US")
    page.clock.install(time=datetime(2024, 3, 2, 0, tzinfo=UTC))
    page.goto(f"{served.url}/login")
    deadline = '<time datetime="2024-03-02T03:00:00+00:00" data-time="relative">in 3 hours</time>'
    page.locator("main").evaluate("(main, html) => main.innerHTML = html", deadline)
    assert " ".join(page.locator("time").get_attribute("title").split()) == "Mar 1, 2024, 5:00 PM"
    page.clock.fast_forward("02:00:00")
    page.clock.fast_forward("00:30:00")
    expect(page.locator("time")).to_have_text("in 30 minutes")
